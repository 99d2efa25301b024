package dev.study.models.internal.provider;

/** A provider's fault that may pass, so that its request is worth sending again. */
public enum PassingFault {
    /** No connection was made. */
    UNREACHABLE,
    /** The caller asks for too much: 429, or a 402 that names a wait. */
    LIMITED,
    /** The provider says that it is overloaded or down. */
    UNAVAILABLE,
    /** Any other refusal, such as 500, which the request itself may have caused. */
    ERROR,
    /** The request may have been worked on, so it is charged at its ceiling. */
    LOST;

    /** Whether the provider did no work for it. */
    public boolean refusal() {
        return this != LOST;
    }
}
