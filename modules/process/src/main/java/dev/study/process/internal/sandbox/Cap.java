package dev.study.process.internal.sandbox;

import java.util.Locale;

/** Something that a confined program may use only so much of. */
public enum Cap {
    MEMORY,
    PROCESSES,
    FILE_SIZE,
    DISK,
    OUTPUT,
    TIME;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
