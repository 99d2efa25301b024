package dev.study.models.internal.provider;

/** A provider's fault that may pass, so that its request is worth sending again. */
public enum PassingFault {
    /** No connection was made. */
    UNREACHABLE(1),
    /** The caller asks for too much: 429, or a 402 that names a wait. */
    LIMITED(1),
    /** The provider says that it is overloaded or down. */
    UNAVAILABLE(3),
    /** Any other refusal, such as 500, which the request itself may have caused. */
    ERROR(8),
    /** The request may have been worked on, so it is charged at its ceiling. */
    LOST(8);

    /** So many different requests must fail in a row to show that the fault is not theirs. */
    final int witnesses;

    PassingFault(int witnesses) {
        this.witnesses = witnesses;
    }

    /** Whether the provider did no work for it. */
    public boolean refusal() {
        return this != LOST;
    }
}
