package dev.study.models.internal.chain;

import java.util.Map;

/** Receives a successful response while it arrives. */
public interface ResponseListener {
    ResponseListener NONE = (headers, lines) -> {};

    /** Is given whole lines, or the end of the reply, with every known key masked. */
    void received(Map<String, String> headers, byte[] lines);
}
