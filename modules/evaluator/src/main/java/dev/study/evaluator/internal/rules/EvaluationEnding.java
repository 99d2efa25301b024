package dev.study.evaluator.internal.rules;

/** How the work of an evaluation ended, whatever it found. */
public enum EvaluationEnding {
    COMPLETED,
    /** Only transport and isolation were tried, and they work. */
    REHEARSED,
    /** An agent broke the protocol, or the budget left no room for its answer. */
    UNADMITTED,
    /** A counter-review did not uphold the verdict. */
    CONTESTED,
    OUT_OF_TIME,
    /** The user stopped it. */
    STOPPED,
    BROKEN
}
