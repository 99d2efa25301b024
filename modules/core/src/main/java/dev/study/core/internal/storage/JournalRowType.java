package dev.study.core.internal.storage;

import java.util.Locale;

/** The kinds of journal row. */
public enum JournalRowType {
    START,
    ADMISSION,
    SETTLEMENT,
    EXCHANGE,
    METADATA,
    EVIDENCE,
    ATTEMPT,
    LOOK;

    private final String word = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return word;
    }
}
