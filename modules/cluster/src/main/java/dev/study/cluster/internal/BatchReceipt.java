package dev.study.cluster.internal;

/** The queue's reply to a {@link BatchOrder}: which worker got it, and how it ended. The queue learns nothing else. */
public record BatchReceipt(Answer answer, String worker) {
    public static final BatchReceipt LOST = new BatchReceipt(Answer.LOST, "");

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
