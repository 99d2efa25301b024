package dev.study.adapter;

/** Room reserved for one piece of work. It must end exactly once, before its goal does. */
public interface Ticket extends AutoCloseable {
    /** Charges what was used. More than was reserved fails the trial. */
    void settle(long tokens, long bytes);

    /** Charges the ceilings, and fails the trial. For an error that the agent may recover from, settle instead. */
    void fail(TrialFailure failure);

    /** Settles with unknown usage, which is charged at the ceilings, unless the ticket has ended. */
    @Override
    void close();
}
