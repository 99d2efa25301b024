package dev.study.evaluator.internal.rules;

/** How the work of an evaluation ended, whatever it found. */
public enum Ending {
    COMPLETED,
    /** Only transport and isolation were tried, and they work. */
    REHEARSED,
    OUT_OF_TIME,
    /** The user stopped it. */
    STOPPED,
    BROKEN
}
