package dev.study.core.meter;

import java.util.List;

/**
 * The size of a model request as the built-in agent estimated it before sending, in tokens.
 *
 * @param messages one estimate for each message, with the system prompt first
 * @param projected what the arm's gauge makes of their sum
 * @param digest the SHA-256 of the request, as its exchange stores it
 */
public record Reading(List<Long> messages, long tools, long schema, long projected, String digest) {
    public long estimate() {
        return messages.stream().mapToLong(Long::longValue).sum() + tools + schema;
    }
}
