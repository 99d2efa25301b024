package dev.study.grading;

import java.util.Locale;

/** What a criterion says of a trial. */
public enum Verdict {
    ACHIEVED,
    UNSUCCESSFUL,
    /** Nothing retained settles it. It is never a wrong answer. */
    UNKNOWN,
    /** The criterion is a measure, and the judgment has its score. It decides no goal. */
    MEASURED;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** The verdict on both together. An unknown matters only when it could decide. */
    public Verdict and(Verdict other) {
        if (this == MEASURED || other == MEASURED) {
            return this == MEASURED ? other : this;
        }
        return this == ACHIEVED || other == UNSUCCESSFUL ? other : this;
    }

    @Override
    public String toString() {
        return word;
    }
}
