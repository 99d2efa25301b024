package dev.study.interchange.internal.logs;

import dev.study.core.internal.io.Json;
import dev.study.core.meter.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One message of a trial's conversation, in the form that both exports start from.
 *
 * @param role {@code system}, {@code user} or {@code assistant}
 * @param usage that of the call which gave it, when that is known
 */
public record ExportedMessage(
        String role,
        String text,
        String thinking,
        List<ToolUse> tools,
        @Nullable Usage usage) {
    /** {@code result} is null when none was seen. */
    public record ToolUse(
            String id,
            String name,
            JsonNode arguments,
            @Nullable String result,
            boolean failed) {
        /** Both formats want a mapping, which is not always what a model wrote. */
        JsonNode argumentsAsMapping() {
            return arguments.isObject() ? arguments : Json.object().put("text", Json.text(arguments));
        }
    }

    public static ExportedMessage of(String role, String text) {
        return new ExportedMessage(role, text, "", List.of(), null);
    }
}
