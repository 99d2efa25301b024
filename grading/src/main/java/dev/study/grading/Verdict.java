package dev.study.grading;

import java.util.Locale;

/** What a criterion says of a trial. */
public enum Verdict {
    ACHIEVED,
    UNSUCCESSFUL,
    /** Nothing retained settles it. It is never a wrong answer. */
    UNKNOWN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
