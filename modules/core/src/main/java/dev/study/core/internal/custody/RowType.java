package dev.study.core.internal.custody;

import java.util.Locale;

/** The kinds of journal row. */
public enum RowType {
    START,
    ADMISSION,
    SETTLEMENT,
    EXCHANGE,
    METADATA,
    EVIDENCE,
    ATTEMPT;

    private final String word = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return word;
    }
}
