package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a {@link Chat} as a streamed request on each wire. */
public final class ChatEncoder {
    private ChatEncoder() {}

    public static WireRoute route(WireProtocol wire) {
        return switch (wire) {
            case OLLAMA -> WireRoute.OLLAMA_CHAT;
            case OPENAI -> WireRoute.OPENAI_CHAT;
            case ANTHROPIC -> WireRoute.ANTHROPIC_MESSAGES;
        };
    }

    public static ObjectNode encode(WireProtocol wire, Chat chat) {
        ObjectNode body = Json.object().put("model", chat.model());
        ArrayNode messages = body.putArray("messages");
        if (chat.system() != null && wire == WireProtocol.ANTHROPIC) {
            body.put("system", chat.system());
        } else if (chat.system() != null) {
            messages.addObject().put("role", "system").put("content", chat.system());
        }
        for (Message message : chat.messages()) {
            switch (wire) {
                case OLLAMA -> ollama(message, messages.addObject());
                case OPENAI -> openAi(message, messages.addObject());
                case ANTHROPIC -> anthropic(message, messages);
            }
        }
        chat.tools()
                .forEach(
                        tool -> tool(wire, tool, body.withArrayProperty("tools").addObject()));
        if (chat.options().deepCopy() instanceof ObjectNode options) {
            (wire == WireProtocol.OLLAMA ? body.putObject("options") : body).setAll(options);
        }
        JsonNode schema = chat.schema();
        if (schema != null) {
            switch (wire) {
                case OLLAMA -> body.set("format", schema);
                case OPENAI ->
                    body.putObject("response_format")
                            .put("type", "json_schema")
                            .putObject("json_schema")
                            .put("name", "answer")
                            .set("schema", schema);
                case ANTHROPIC ->
                    body.withObjectProperty("output_config")
                            .putObject("format")
                            .put("type", "json_schema")
                            .set("schema", schema);
            }
        }
        return body.put("stream", true);
    }

    private static void tool(WireProtocol wire, Chat.Tool tool, ObjectNode out) {
        (wire == WireProtocol.ANTHROPIC ? out : out.put("type", "function").putObject("function"))
                .put("name", tool.name())
                .put("description", tool.description())
                .set(wire == WireProtocol.ANTHROPIC ? "input_schema" : "parameters", tool.parameters());
    }

    private static void ollama(Message message, ObjectNode out) {
        if (message instanceof Message.User user) {
            out.put("role", "user").put("content", user.text());
            user.images().forEach(image -> out.withArrayProperty("images").add(base64(image)));
        } else if (message instanceof Message.Assistant assistant) {
            out.put("role", "assistant").put("content", assistant.text());
            for (ToolCall call : assistant.calls()) {
                out.withArrayProperty("tool_calls")
                        .addObject()
                        .put("id", call.id())
                        .putObject("function")
                        .put("name", call.name())
                        .set("arguments", asObject(call));
            }
        } else if (message instanceof Message.ToolResult result) {
            out.put("role", "tool")
                    .put("content", result.text())
                    .put("tool_name", result.call().name())
                    .put("tool_call_id", result.call().id());
        }
    }

    private static void openAi(Message message, ObjectNode out) {
        if (message instanceof Message.User user && user.images().isEmpty()) {
            out.put("role", "user").put("content", user.text());
        } else if (message instanceof Message.User user) {
            ArrayNode parts = out.put("role", "user").putArray("content");
            parts.addObject().put("type", "text").put("text", user.text());
            for (Message.Image image : user.images()) {
                parts.addObject()
                        .put("type", "image_url")
                        .putObject("image_url")
                        .put("url", "data:" + image.mediaType() + ";base64," + base64(image));
            }
        } else if (message instanceof Message.Assistant assistant) {
            out.put("role", "assistant").put("content", assistant.text());
            for (ToolCall call : assistant.calls()) {
                out.withArrayProperty("tool_calls")
                        .addObject()
                        .put("id", call.id())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", call.name())
                        .put("arguments", Json.string(asObject(call)));
            }
        } else if (message instanceof Message.ToolResult result) {
            out.put("role", "tool").put("tool_call_id", result.call().id()).put("content", result.text());
        }
    }

    private static void anthropic(Message message, ArrayNode messages) {
        if (message instanceof Message.User user && user.images().isEmpty()) {
            messages.addObject().put("role", "user").put("content", user.text());
        } else if (message instanceof Message.User user) {
            ArrayNode blocks = messages.addObject().put("role", "user").putArray("content");
            for (Message.Image image : user.images()) {
                blocks.addObject()
                        .put("type", "image")
                        .putObject("source")
                        .put("type", "base64")
                        .put("media_type", image.mediaType())
                        .put("data", base64(image));
            }
            blocks.addObject().put("type", "text").put("text", user.text());
        } else if (message instanceof Message.Assistant assistant) {
            // This wire rejects an empty block, and an empty turn.
            ArrayNode blocks = Json.array();
            if (!assistant.text().isBlank()) {
                blocks.addObject().put("type", "text").put("text", assistant.text());
            }
            assistant
                    .calls()
                    .forEach(call -> blocks.addObject()
                            .put("type", "tool_use")
                            .put("id", call.id())
                            .put("name", call.name())
                            .set("input", asObject(call)));
            if (!blocks.isEmpty()) {
                messages.addObject().put("role", "assistant").set("content", blocks);
            }
        } else if (message instanceof Message.ToolResult result) {
            // The results of one turn's calls share one message.
            JsonNode last = messages.path(messages.size() - 1).path("content");
            ArrayNode blocks = last.path(0).has("tool_use_id")
                    ? (ArrayNode) last
                    : messages.addObject().put("role", "user").putArray("content");
            blocks.addObject()
                    .put("type", "tool_result")
                    .put("tool_use_id", result.call().id())
                    .put("content", result.text())
                    .put("is_error", result.failed());
        }
    }

    /** Servers reject a history whose arguments are not an object, even when their own model wrote them so. */
    private static JsonNode asObject(ToolCall call) {
        return call.arguments().isObject() ? call.arguments() : Json.object();
    }

    private static String base64(Message.Image image) {
        return Base64.getEncoder().encodeToString(image.bytes());
    }
}
