package dev.study.models.internal.wire;

import dev.study.models.chat.Reply;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import okio.Utf8;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Tells from a server's own count that it dropped part of a prompt without saying so. */
public final class PromptTruncationCheck {
    /** Servers cut to a window, and a window is not smaller than this. */
    private static final int FEWEST_TOKENS = 1_000;

    /** Prose has about 4. */
    private static final int MOST_BYTES_PER_TOKEN = 10;

    /** The members that lead to the messages' text on any route. Pictures, files and thinking lie under others. */
    private static final List<String> MEMBERS =
            List.of("system", "instructions", "prompt", "messages", "input", "content", "text", "output");

    /** Padding takes next to no tokens. */
    private static final Pattern PADDING = Pattern.compile("\\s{2,}+");

    private static final String THOUGHT_END = "</think>";

    private PromptTruncationCheck() {}

    /** Says that the prompt of this request was cut, if the counts show it. */
    public static Optional<String> cut(JsonNode request, Reply.@Nullable Counts counts) {
        // With context_management, the request itself asks the server to drop what is old.
        if (counts == null || counts.input() < FEWEST_TOKENS || request.hasNonNull("context_management")) {
            return Optional.empty();
        }
        long bytes = bytes(request, false);
        return counts.input() * MOST_BYTES_PER_TOKEN >= bytes
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "the server cut the prompt in silence: it counted %,d tokens for %,d bytes of text."
                                + " Give the server a larger context window, or shorten the prompt",
                        counts.input(),
                        bytes));
    }

    private static long bytes(JsonNode value, boolean modelsOwn) {
        if (value.isString()) {
            // Chat templates leave out the thinking of earlier turns.
            String text = value.stringValue();
            String kept = modelsOwn ? text.substring(Math.max(0, text.lastIndexOf(THOUGHT_END))) : text;
            return Utf8.size(PADDING.matcher(kept).replaceAll(" "));
        }
        if (WireJson.text(value.path("type")).equals("reasoning")) {
            return 0;
        }
        boolean own = modelsOwn || WireJson.text(value.path("role")).equals("assistant");
        return (value.isArray()
                        ? value.valueStream()
                        : MEMBERS.stream().filter(value::has).map(value::path))
                .mapToLong(part -> bytes(part, own))
                .sum();
    }
}
