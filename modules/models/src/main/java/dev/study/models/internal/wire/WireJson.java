package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Helpers that the routes share for reading and capping JSON bodies. */
final class WireJson {
    /** No real count comes near this, and sums of a few stay far from overflow. */
    private static final long LARGEST_COUNT = 1L << 56;

    private static final Set<String> CLIENT_TOOLS = Set.of("", "function", "custom");

    private WireJson() {}

    /** A whole number that is not negative, or -1. */
    static long count(JsonNode value) {
        return value.isNumber() && value.canConvertToLong() && value.asLong() >= 0 && value.asLong() <= LARGEST_COUNT
                ? value.asLong()
                : -1;
    }

    /** The request's own cap under {@code key}. One that is absent, 0 or not a count limits nothing, and is replaced. */
    static long cap(ObjectNode body, String key, long fallback) {
        long own = count(body.path(key));
        long cap = own > 0 ? own : fallback;
        body.put(key, cap);
        return cap;
    }

    static String text(JsonNode value) {
        return value.isString() ? value.stringValue() : "";
    }

    /** Arguments that a wire sends as JSON inside a string. */
    static JsonNode arguments(String text) {
        JsonNode parsed = text.isBlank() ? Json.object() : Json.parseOrMissing(text);
        return parsed.isMissingNode() ? StringNode.valueOf(text) : parsed;
    }

    /** Whether every part of some messages' content, at any depth, is of one of the {@code types}. */
    static boolean onlyParts(JsonNode messages, Set<String> types) {
        if (!messages.isArray()) {
            return true;
        }
        for (JsonNode message : messages) {
            boolean known = !message.has("type") || types.contains(text(message.path("type")));
            if (!known || !onlyParts(message.path("content"), types) || !onlyParts(message.path("output"), types)) {
                return false;
            }
        }
        return true;
    }

    static boolean hasAny(JsonNode body, String... keys) {
        return Stream.of(keys).anyMatch(body::hasNonNull);
    }

    /** Whether every tool is the client's own. A server's tool makes further model calls that the request does not show. */
    static boolean onlyClientTools(JsonNode body) {
        for (JsonNode tool : body.path("tools")) {
            if (!CLIENT_TOOLS.contains(text(tool.path("type")))) {
                return false;
            }
        }
        return true;
    }

    /** The tool messages of Ollama's and OpenAI's chat, which have one form. */
    static List<WireRoute.ToolOutput> toolMessages(JsonNode body) {
        List<WireRoute.ToolOutput> outputs = new ArrayList<>();
        List<JsonNode> unanswered = new ArrayList<>();
        for (JsonNode message : body.path("messages")) {
            if (text(message.path("role")).equals("tool")) {
                String name = text(message.path(message.has("tool_name") ? "tool_name" : "name"));
                Optional<JsonNode> call = unanswered.stream()
                        .filter(each -> name.isEmpty() || name.equals(text(each.path("name"))))
                        .findFirst();
                call.ifPresent(unanswered::remove);
                JsonNode given = call.orElse(MissingNode.getInstance()).path("arguments");
                outputs.add(new WireRoute.ToolOutput(
                        text(message.path("tool_call_id")),
                        name,
                        message.path("content"),
                        false,
                        given.isString() ? arguments(given.stringValue()) : given));
            } else if (text(message.path("role")).equals("assistant")) {
                unanswered.clear();
                message.path("tool_calls").forEach(call -> unanswered.add(call.path("function")));
            }
        }
        return outputs;
    }
}
