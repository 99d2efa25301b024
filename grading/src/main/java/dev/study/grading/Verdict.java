package dev.study.grading;

import java.util.Locale;

/** What a criterion says of a trial. */
public enum Verdict {
    ACHIEVED,
    UNSUCCESSFUL,
    /** Nothing retained settles it. It is never a wrong answer. */
    UNKNOWN;

    private final String word = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return word;
    }
}
