package dev.study.models.internal.wire;

import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for OpenAI's Responses API. The terminal event holds the whole reply again. */
final class OpenAiResponsesRoute implements WireRoute {
    private static final Set<String> TEXT_PARTS = Set.of(
            "message",
            "input_text",
            "output_text",
            "refusal",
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
        return "max_output_tokens";
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        boolean bounded = WireJson.onlyParts(body.path("input"), TEXT_PARTS)
                && WireJson.onlyClientTools(body)
                && !WireJson.hasAny(body, "previous_response_id", "conversation", "prompt", "context_management")
                && !body.path("background").booleanValue(false);
        return new CostBounds(WireJson.cap(body, "max_output_tokens", defaults.output()), 1, bounded, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        switch (WireJson.text(event.path("type"))) {
            case "response.output_text.delta" -> reply.appendText(event.path("delta"));
            case "response.reasoning_text.delta",
                    "response.reasoning_summary_text.delta",
                    "response.refusal.delta",
                    "response.function_call_arguments.delta",
                    "response.custom_tool_call_input.delta" -> reply.outputSize.add(WireJson.text(event.path("delta")));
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
        if (status.equals("failed")) {
            reply.error = "the provider reported an error: " + WireErrors.errorText(response);
        }
        reply.end = response;
        reply.ended = status.equals("completed") || status.equals("incomplete");
        reply.filtered = WireJson.text(response.path("incomplete_details").path("reason"))
                .equals("content_filter");
        // Ollama says "completed" even when it stopped at the cap.
        reply.capped = (status.equals("incomplete") && !reply.filtered) || output >= reply.cap;
        boolean streamedText = !reply.text.isEmpty();
        for (JsonNode item : reply.parts(response.path("output"))) {
            String type = WireJson.text(item.path("type"));
            if (type.equals("message") && !streamedText) {
                reply.parts(item.path("content")).forEach(part -> reply.appendText(part.path("text")));
            } else if (type.equals("reasoning")) {
                item.path("summary").forEach(part -> reply.thinking.append(WireJson.text(part.path("text"))));
            } else if (type.equals("function_call") || type.equals("custom_tool_call")) {
                String arguments = WireJson.text(item.path(item.has("arguments") ? "arguments" : "input"));
                reply.addCall(WireJson.text(item.path("call_id")), WireJson.text(item.path("name")), arguments);
            }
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
