package dev.study.evaluator;

/** What was found of an obligation, or of a whole delivery. */
public enum Judgment {
    PASS,
    FAIL,
    INDETERMINATE,
    /** Left out, because a condition does not hold. A whole delivery is never this. */
    NOT_APPLICABLE;

    @Override
    public String toString() {
        return Decision.word(this);
    }
}
