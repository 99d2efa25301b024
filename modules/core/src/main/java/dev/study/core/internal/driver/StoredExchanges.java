package dev.study.core.internal.driver;

import dev.study.core.Exchange;
import java.util.List;

/**
 * Stored exchanges for one trial, in the order they were asked.
 *
 * @param resumed those of its earlier starts. They are fed for as long as its requests match
 * @param replayed those of the result that is replayed. Every one must be asked for
 * @param live whether a request may be sent once {@code replayed} is used up
 */
public record StoredExchanges(List<Exchange> resumed, List<Exchange> replayed, boolean live) {
    public static final StoredExchanges NONE = new StoredExchanges(List.of(), List.of(), true);
}
