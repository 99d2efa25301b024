package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Helpers that the routes share for reading and capping JSON bodies. */
final class WireJson {
    /** No real count comes near this, and sums of a few stay far from overflow. */
    private static final long LARGEST_COUNT = 1L << 56;

    private static final Set<String> CLIENT_TOOLS =
            Set.of("function", "custom", "namespace", "local_shell", "apply_patch");

    /** On the wires that have no {@code options}, the members of a request that are not among them. */
    private static final Set<String> NOT_OPTIONS = Set.of(
            "model",
            "messages",
            "input",
            "system",
            "instructions",
            "stream",
            "stream_options",
            "tools",
            "tool_choice",
            "response_format",
            "output_config",
            "text");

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
            boolean own = tool.hasNonNull("type")
                    ? CLIENT_TOOLS.contains(text(tool.path("type")))
                    : hasAny(tool, "name", "function", "functionDeclarations", "function_declarations");
            if (!own || !onlyClientTools(tool)) {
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

    /** Servers reject a history whose arguments are not an object, even when their own model wrote them so. */
    static JsonNode asObject(ToolCall call) {
        return call.arguments().isObject() ? call.arguments() : Json.object();
    }

    static String base64(Message.Image image) {
        return Base64.getEncoder().encodeToString(image.bytes());
    }

    /** Writes a tool's name and description, and its schema under {@code schemaKey}. */
    static ObjectNode tool(Chat.Tool tool, String schemaKey, ObjectNode out) {
        return out.put("name", tool.name())
                .put("description", tool.description())
                .set(schemaKey, tool.parameters());
    }

    /** The start of a request in Ollama's and OpenAI's chat, which have one form: all but the options and the schema. */
    static ObjectNode chat(Chat chat, BiConsumer<Message, ObjectNode> writer) {
        ObjectNode body = Json.object().put("model", chat.model());
        ArrayNode messages = body.putArray("messages");
        if (chat.system() != null) {
            messages.addObject().put("role", "system").put("content", chat.system());
        }
        chat.messages().forEach(message -> writer.accept(message, messages.addObject()));
        for (Chat.Tool tool : chat.tools()) {
            ObjectNode entry = body.withArrayProperty("tools").addObject().put("type", "function");
            tool(tool, "parameters", entry.putObject("function"));
        }
        return body;
    }

    /** A copy of a chat's options, which a request may change. */
    static ObjectNode options(Chat chat) {
        return chat.options().deepCopy() instanceof ObjectNode options ? options : Json.object();
    }

    /** The headers of a JSON request, with the one that carries the key if there is a key. */
    static Map<String, String> headers(String keyHeader, @Nullable String key) {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("content-type", "application/json");
        if (key != null) {
            headers.put(keyHeader, key);
        }
        return headers;
    }

    static JsonNode topLevelOptions(JsonNode body) {
        ObjectNode options = Json.object();
        body.properties().forEach(member -> options.set(member.getKey(), member.getValue()));
        return options.remove(NOT_OPTIONS);
    }

    /** Moves a member, if it is there. */
    static void move(ObjectNode from, String name, ObjectNode to, String newName) {
        if (from.has(name)) {
            to.set(newName, from.remove(name));
        }
    }

    /**
     * The parts of a model's turn as a route of this {@code kind} gave them, if they hold reasoning that goes back. Only
     * tools need it, so a conversation without them is spared its tokens.
     */
    static JsonNode reasoning(Chat chat, Message.Assistant turn, String kind) {
        return chat.tools().isEmpty() && turn.calls().isEmpty()
                ? MissingNode.getInstance()
                : turn.reasoning().path(kind);
    }

    static String dataUrl(Message.Image image) {
        return "data:" + image.mediaType() + ";base64," + base64(image);
    }
}
