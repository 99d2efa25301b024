package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for Ollama's chat and generate endpoints, which differ only in which field holds the text. */
record OllamaRoute(String path) implements ChatRoute {
    private static final String KIND = "ollama";
    private static final List<String> TIMINGS =
            List.of("total_duration", "load_duration", "prompt_eval_duration", "eval_duration");

    @Override
    public WireProtocol wire() {
        return Wires.OLLAMA;
    }

    @Override
    public boolean streamed(JsonNode body) {
        return body.path("stream").booleanValue(true);
    }

    @Override
    public String capField(JsonNode body) {
        return "num_predict";
    }

    @Override
    public boolean streamsLines() {
        return true;
    }

    @Override
    public JsonNode options(JsonNode body) {
        return body.path("options");
    }

    @Override
    public ObjectNode encode(Chat chat) {
        ObjectNode body =
                WireJson.chat(chat, (message, out) -> write(chat, message, out)).set("options", WireJson.options(chat));
        if (chat.schema() != null) {
            body.set("format", chat.schema());
        }
        return body.put("stream", true);
    }

    private static void write(Chat chat, Message message, ObjectNode out) {
        if (message instanceof Message.User user) {
            out.put("role", "user").put("content", user.text());
            user.images().forEach(image -> out.withArrayProperty("images").add(WireJson.base64(image)));
        } else if (message instanceof Message.Assistant assistant) {
            out.put("role", "assistant").put("content", assistant.text());
            WireJson.reasoning(chat, assistant, KIND).forEach(part -> out.set("thinking", part.path("thinking")));
            for (ToolCall call : assistant.calls()) {
                out.withArrayProperty("tool_calls")
                        .addObject()
                        .put("id", call.id())
                        .putObject("function")
                        .put("name", call.name())
                        .set("arguments", WireJson.asObject(call));
            }
        } else if (message instanceof Message.ToolResult result) {
            out.put("role", "tool")
                    .put("content", result.text())
                    .put("tool_name", result.call().name())
                    .put("tool_call_id", result.call().id());
        }
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        ObjectNode options = body.path("options") instanceof ObjectNode given ? given : body.putObject("options");
        long cap = WireJson.cap(options, "num_predict", defaults.output());
        if (defaults.context() != null) {
            options.put("num_ctx", defaults.context());
        }
        // Left to itself, Ollama drops what does not fit and says nothing.
        body.put("truncate", false).put("shift", false);
        if (defaults.think() != null && !body.hasNonNull("think")) {
            body.set("think", defaults.think());
        }
        if (defaults.keepAlive() != null && !body.hasNonNull("keep_alive")) {
            body.set("keep_alive", defaults.keepAlive());
        }
        boolean pictures = !body.path("images").isEmpty()
                || body.path("messages")
                        .valueStream()
                        .anyMatch(message -> !message.path("images").isEmpty());
        return new CostBounds(cap, 1, !pictures, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        JsonNode message = event.path("message");
        reply.appendText(message.path("content"));
        reply.appendText(event.path("response"));
        reply.think(message.path("thinking"));
        reply.think(event.path("thinking"));
        for (JsonNode call : message.path("tool_calls")) {
            JsonNode function = call.path("function");
            String arguments = function.hasNonNull("arguments") ? Json.text(function.path("arguments")) : "";
            reply.addCall(
                    WireJson.text(call.path("id")),
                    WireJson.text(function.path("name")),
                    reply.outputSize.add(arguments));
        }
        reply.begun |= message.isObject() || event.has("response");
        if (event.path("done").booleanValue(false) && reply.begun) {
            end(event, reply);
        }
    }

    private static void end(JsonNode event, ReplyBuilder reply) {
        String reason = WireJson.text(event.path("done_reason"));
        reply.ended = true;
        reply.end = event;
        if (!reply.thinking.isEmpty()) {
            reply.turnKind = KIND;
            reply.turn.add(Json.object().put("thinking", reply.thinking.toString()));
        }
        if (reason.equals("load") || reason.equals("unload")) {
            reply.counts = new Reply.Counts(0, 0, 0, 0);
        } else {
            Endings.read(event.path("done_reason"), reply);
            // A count of zero is left out, which is believable only when nothing was said.
            boolean silent = reply.text.isEmpty() && reply.thinking.isEmpty() && reply.calls.isEmpty();
            long output = silent && !event.has("eval_count") ? 0 : WireJson.count(event.path("eval_count"));
            reply.count(
                    WireJson.count(event.path("prompt_eval_count")),
                    output,
                    WireJson.count(event.path("prompt_eval_cached_count")),
                    0);
        }
        for (String name : TIMINGS) {
            long nanos = WireJson.count(event.path(name));
            if (nanos >= 0) {
                reply.timing.put(name, nanos);
            } else if (event.has(name)) {
                reply.malformed.add(name);
            }
        }
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        readEvent(body, reply);
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return WireJson.toolMessages(body);
    }
}
