package dev.study.models.chat;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * What a model answered, so far or in full.
 *
 * @param thinking its reasoning, kept apart from {@code text} even when it was inlined in {@code <think>} tags
 * @param counts null when the provider reported none
 * @param capped it was cut at the output cap
 * @param filtered the provider withheld it because of its content, or rejected what the model wrote
 * @param timing the provider's own timings in nanoseconds, by its names for them
 * @param malformed the timing fields that were there and were not counts
 * @param end the wire's last event, for what this record leaves out
 * @param ending the provider's own word for how it ended, or empty
 * @param paused the provider broke off the turn, for the caller to continue
 * @param reasoning what the provider wants back with the results of the calls, in a form that only its wire reads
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
        JsonNode end,
        String ending,
        boolean paused,
        JsonNode reasoning) {

    /** A reply with no word for its ending, and no reasoning to send back. */
    public Reply(
            String text,
            String thinking,
            List<ToolCall> calls,
            @Nullable Counts counts,
            boolean capped,
            boolean filtered,
            Map<String, Long> timing,
            List<String> malformed,
            JsonNode end) {
        this(
                text,
                thinking,
                calls,
                counts,
                capped,
                filtered,
                timing,
                malformed,
                end,
                "",
                false,
                NullNode.getInstance());
    }

    /** This reply as the model's turn in a conversation that goes on. */
    public Message.Assistant message() {
        return new Message.Assistant(text, calls, reasoning);
    }

    /** Tokens. {@code input} holds every prompt token once, those read from or written to a cache among them. {@code cachedInput} is null when the provider did not report it. */
    public record Counts(long input, long output, @Nullable Long cachedInput, long cacheWrite) {
        public Counts(long input, long output, long cachedInput, long cacheWrite) {
            this(input, output, Long.valueOf(cachedInput), cacheWrite);
        }

        /** The prompt tokens that are known to have been read from a cache. */
        public long knownCached() {
            return cachedInput == null ? 0 : cachedInput;
        }

        public long total() {
            return input + output;
        }
    }
}
