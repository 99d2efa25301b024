package dev.study.process.internal.sandbox;

import java.util.Locale;

/** A resource that a sandbox limits. */
public enum SandboxResource {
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
