package dev.study.models.internal.chain;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import java.util.Map;

/** Receives a successful response while it arrives. */
public interface ResponseListener {
    ResponseListener NONE = (headers, lines) -> {};

    /** Is given whole lines, or the end of the reply, with every known key masked. */
    void received(Map<String, String> headers, byte[] lines);

    /** Whether part of a reply has gone where it cannot be taken back, so that the request cannot be resent unseen. */
    default boolean begun() {
        return false;
    }

    /** The request has to wait or be sent again. Whatever was received for it is void. */
    default void held(Failure why) {}

    /**
     * Offers a provider's error to a caller that may get past it. The exchange is a 4xx, or a reply that has begun.
     *
     * @return whether it was taken; if not, the failure ends the trial
     */
    default boolean handles(Exchange exchange, Failure failure) {
        return false;
    }
}
