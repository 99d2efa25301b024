package dev.study.models.chat;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a model answered, so far or in full.
 *
 * @param thinking its reasoning, kept apart from {@code text} even when it was inlined in {@code <think>} tags
 * @param counts null when the provider reported none
 * @param capped it was cut at the output cap
 * @param filtered the provider withheld or stopped it because of its content
 * @param timing the provider's own timings in nanoseconds, by its names for them
 * @param malformed the timing fields that were there and were not counts
 * @param end the wire's last event, for what this record leaves out
 */
public record Reply(
        String text,
        String thinking,
        List<ToolCall> calls,
        @Nullable Counts counts,
        boolean capped,
        boolean filtered,
        Map<String, Long> timing,
        List<String> malformed,
        JsonNode end) {

    /** Tokens. {@code input} holds every prompt token once, those read from or written to a cache among them. */
    public record Counts(long input, long output, long cachedInput, long cacheWrite) {
        public long total() {
            return input + output;
        }
    }
}
