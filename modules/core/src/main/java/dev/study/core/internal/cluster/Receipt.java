package dev.study.core.internal.cluster;

/** All that a queue learns of how an {@link Order} ended. */
public record Receipt(Answer answer, String worker) {
    public static final Receipt LOST = new Receipt(Answer.LOST, "");

    /** What the worker did. */
    public enum Answer {
        /** It has let go of the batch, whose report says how far it came. */
        TAKEN,
        /** It cannot run this job, for the reason in the batch's report. */
        REFUSED,
        OTHER_BUILD,
        OTHER_STORE,
        /** The queue stopped hearing from it, or has forgotten the order. */
        LOST
    }
}
