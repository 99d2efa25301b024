package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for OpenAI's Responses API. The terminal event holds the whole reply again. */
final class OpenAiResponsesRoute implements ChatRoute {
    private static final String KIND = "responses";
    private static final String CAP = "max_output_tokens";
    private static final Set<String> TEXT_PARTS = Set.of(
            "message",
            "input_text",
            "output_text",
            "refusal",
            "reasoning",
            "reasoning_text",
            "additional_tools",
            "function_call",
            "function_call_output",
            "custom_tool_call",
            "custom_tool_call_output");

    @Override
    public WireProtocol wire() {
        return Wires.OPENAI;
    }

    @Override
    public String path() {
        return "/responses";
    }

    @Override
    public String capField(JsonNode body) {
        return CAP;
    }

    @Override
    public Optional<String> refusal(JsonNode schema) {
        return OutputSchemas.notStrict(schema);
    }

    @Override
    public ObjectNode encode(Chat chat) {
        ObjectNode body = Json.object().put("model", chat.model());
        if (chat.system() != null) {
            body.put("instructions", chat.system());
        }
        ArrayNode input = body.putArray("input");
        chat.messages().forEach(message -> write(chat, message, input));
        for (Chat.Tool tool : chat.tools()) {
            // Left to itself, this route makes every parameter a required one.
            WireJson.tool(
                            tool,
                            "parameters",
                            body.withArrayProperty("tools").addObject().put("type", "function"))
                    .put("strict", false);
        }
        // Each request holds its whole history, so that none depends on what the server remembers.
        body.put("store", false);
        if (!chat.tools().isEmpty()) {
            body.putArray("include").add("reasoning.encrypted_content");
        }
        body.setAll(WireJson.options(chat));
        renameChatOptions(body);
        if (chat.schema() != null) {
            OutputSchemas.writeStrict(
                    chat.schema(),
                    body.withObjectProperty("text").putObject("format").put("type", "json_schema"));
        }
        return body.put("stream", true);
    }

    /** A model may come to this route unasked, with options that were written for chat completions. */
    private static void renameChatOptions(ObjectNode body) {
        WireJson.move(body, "max_tokens", body, CAP);
        WireJson.move(body, "max_completion_tokens", body, CAP);
        if (body.has("reasoning_effort")) {
            WireJson.move(body, "reasoning_effort", body.withObjectProperty("reasoning"), "effort");
        }
        if (body.has("verbosity")) {
            WireJson.move(body, "verbosity", body.withObjectProperty("text"), "verbosity");
        }
    }

    private static void write(Chat chat, Message message, ArrayNode input) {
        if (message instanceof Message.User user && user.images().isEmpty()) {
            input.addObject().put("role", "user").put("content", user.text());
        } else if (message instanceof Message.User user) {
            ArrayNode parts = input.addObject().put("role", "user").putArray("content");
            parts.addObject().put("type", "input_text").put("text", user.text());
            user.images()
                    .forEach(image ->
                            parts.addObject().put("type", "input_image").put("image_url", WireJson.dataUrl(image)));
        } else if (message instanceof Message.Assistant assistant) {
            if (WireJson.reasoning(chat, assistant, KIND) instanceof ArrayNode items) {
                input.addAll(items);
            } else {
                write(assistant, input);
            }
        } else if (message instanceof Message.ToolResult result) {
            input.addObject()
                    .put("type", "function_call_output")
                    .put("call_id", result.call().id())
                    .put("output", result.text());
        }
    }

    private static void write(Message.Assistant assistant, ArrayNode input) {
        if (!assistant.text().isEmpty()) {
            input.addObject().put("role", "assistant").put("content", assistant.text());
        }
        for (ToolCall call : assistant.calls()) {
            input.addObject()
                    .put("type", "function_call")
                    .put("call_id", call.id())
                    .put("name", call.name())
                    .put("arguments", Json.string(WireJson.asObject(call)));
        }
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        // A call in the background could be neither metered nor stopped. A client that would poll finds it done.
        if (body.has("background")) {
            body.put("background", false);
        }
        boolean bounded = WireJson.onlyParts(body.path("input"), TEXT_PARTS)
                && WireJson.onlyClientTools(body)
                && body.path("input")
                        .valueStream()
                        .allMatch(item -> WireJson.onlyClientTools(item) && !storedReasoning(item))
                && !WireJson.hasAny(body, "previous_response_id", "conversation", "prompt", "context_management");
        return new CostBounds(WireJson.cap(body, CAP, defaults.output()), 1, bounded, false);
    }

    /** Whether an item only names reasoning that the server holds. */
    private static boolean storedReasoning(JsonNode item) {
        return isReasoning(item)
                && !item.hasNonNull("encrypted_content")
                && item.path("content").isEmpty();
    }

    private static boolean isReasoning(JsonNode item) {
        return WireJson.text(item.path("type")).equals("reasoning");
    }

    /** Remarks on the way to an answer, which are no part of it. */
    private static boolean isCommentary(JsonNode item) {
        return WireJson.text(item.path("phase")).equals("commentary");
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        long index = WireJson.count(event.path("output_index"));
        switch (WireJson.text(event.path("type"))) {
            case "response.output_text.delta", "response.refusal.delta" -> {
                if (isCommentary(reply.turn.at(index))) {
                    reply.outputSize.add(WireJson.text(event.path("delta")));
                } else {
                    reply.appendText(event.path("delta"));
                }
            }
            case "response.reasoning_text.delta",
                    "response.reasoning_summary_text.delta",
                    "response.function_call_arguments.delta",
                    "response.custom_tool_call_input.delta" -> reply.outputSize.add(WireJson.text(event.path("delta")));
            case "response.output_item.added", "response.output_item.done" -> {
                if (index >= 0) {
                    reply.turn.begin(index, event.path("item"));
                }
            }
            case "response.completed" -> end(event.path("response"), "completed", reply);
            case "response.incomplete" -> end(event.path("response"), "incomplete", reply);
            case "response.failed" -> end(event.path("response"), "failed", reply);
            default -> {}
        }
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        end(body, WireJson.text(body.path("status")), reply);
    }

    private static void end(JsonNode response, String status, ReplyBuilder reply) {
        JsonNode usage = response.path("usage");
        long output = WireJson.count(usage.path("output_tokens"));
        reply.count(
                WireJson.count(usage.path("input_tokens")),
                output,
                WireJson.count(usage.path("input_tokens_details").path("cached_tokens")),
                WireJson.count(usage.path("input_tokens_details").path("cache_write_tokens")));
        reply.end = response;
        reply.ended = status.equals("completed") || status.equals("incomplete");
        if (status.equals("failed") || response.hasNonNull("error")) {
            reply.error = "the provider reported an error: " + WireErrors.errorText(response);
        } else if (status.equals("incomplete")) {
            JsonNode reason = response.path("incomplete_details").path("reason");
            Endings.read(reason, reply);
            reply.capped |= WireJson.text(reason).isEmpty();
        }
        // Ollama says "completed" even when it stopped at the cap. Reasoning that is counted apart may lie outside it.
        long reasoning = Math.max(0, WireJson.count(usage.at("/output_tokens_details/reasoning_tokens")));
        reply.capped |= output - reasoning >= reply.cap;
        readItems(reply.parts(response.path("output")), reply);
    }

    /** Some servers leave items, or their encrypted reasoning, out of the terminal event. Those of the stream then stand. */
    private static void readItems(List<JsonNode> last, ReplyBuilder reply) {
        for (int index = 0; index < last.size(); index++) {
            if (!storedReasoning(last.get(index)) || !reply.turn.at(index).hasNonNull("encrypted_content")) {
                reply.turn.begin(index, last.get(index));
            }
        }
        if (!last.isEmpty()) {
            reply.turn.dropFrom(last.size());
        }
        JsonNode items = reply.turn.joined();
        boolean streamedText = !reply.text.isEmpty();
        for (JsonNode item : items) {
            String type = WireJson.text(item.path("type"));
            if (isReasoning(item) || isCommentary(item)) {
                item.path(item.path("summary").isEmpty() ? "content" : "summary")
                        .forEach(part -> reply.thinking.append(WireJson.text(part.path("text"))));
            } else if (type.equals("message") && !streamedText) {
                reply.parts(item.path("content"))
                        .forEach(part -> reply.appendText(part.path(part.has("refusal") ? "refusal" : "text")));
            } else if (type.equals("function_call") || type.equals("custom_tool_call")) {
                String arguments = WireJson.text(item.path(item.has("arguments") ? "arguments" : "input"));
                reply.addCall(WireJson.text(item.path("call_id")), WireJson.text(item.path("name")), arguments);
            }
        }
        // Nothing is stored, so the server would refuse reasoning that is only named.
        if (items.valueStream().anyMatch(item -> isReasoning(item) || item.hasNonNull("phase"))
                && items.valueStream().noneMatch(OpenAiResponsesRoute::storedReasoning)) {
            reply.turnKind = KIND;
        }
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return body.path("input")
                .valueStream()
                .filter(item -> WireJson.text(item.path("type")).endsWith("_call_output"))
                .map(item -> new ToolOutput(WireJson.text(item.path("call_id")), "", item.path("output"), false))
                .toList();
    }
}
