package dev.study.models.internal.wire;

import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI's responses. The terminal event holds the whole reply again. */
final class OpenAiResponsesRoute implements Route {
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
    public Wire wire() {
        return Wire.OPENAI;
    }

    @Override
    public String path() {
        return "/responses";
    }

    @Override
    public boolean streamed(JsonNode body) {
        return body.path("stream").booleanValue(false);
    }

    @Override
    public Shape shape(ObjectNode body, Shaping shaping) {
        boolean bounded = Bodies.onlyParts(body.path("input"), TEXT_PARTS)
                && Bodies.onlyClientTools(body)
                && !Bodies.hasAny(body, "previous_response_id", "conversation", "prompt", "context_management")
                && !body.path("background").booleanValue(false);
        return new Shape(Bodies.cap(body, "max_output_tokens", shaping.output()), 1, bounded, false);
    }

    @Override
    public void readEvent(JsonNode event, Draft reply) {
        switch (Bodies.text(event.path("type"))) {
            case "response.output_text.delta" -> reply.say(event.path("delta"));
            case "response.reasoning_text.delta",
                    "response.reasoning_summary_text.delta",
                    "response.refusal.delta",
                    "response.function_call_arguments.delta",
                    "response.custom_tool_call_input.delta" -> reply.volume.add(Bodies.text(event.path("delta")));
            case "response.completed" -> end(event.path("response"), "completed", reply);
            case "response.incomplete" -> end(event.path("response"), "incomplete", reply);
            case "response.failed" -> end(event.path("response"), "failed", reply);
            default -> {}
        }
    }

    @Override
    public void readWhole(JsonNode body, Draft reply) {
        end(body, Bodies.text(body.path("status")), reply);
    }

    private static void end(JsonNode response, String status, Draft reply) {
        JsonNode usage = response.path("usage");
        long output = Bodies.count(usage.path("output_tokens"));
        reply.count(
                Bodies.count(usage.path("input_tokens")),
                output,
                Bodies.count(usage.path("input_tokens_details").path("cached_tokens")),
                Bodies.count(usage.path("input_tokens_details").path("cache_write_tokens")));
        if (status.equals("failed")) {
            reply.error = "the provider reported an error: " + Wire.errorText(response);
        }
        reply.end = response;
        reply.ended = status.equals("completed") || status.equals("incomplete");
        reply.filtered =
                Bodies.text(response.path("incomplete_details").path("reason")).equals("content_filter");
        // Ollama says "completed" even when it stopped at the cap.
        reply.capped = (status.equals("incomplete") && !reply.filtered) || output >= reply.cap;
        boolean streamedText = !reply.text.isEmpty();
        for (JsonNode item : reply.parts(response.path("output"))) {
            String type = Bodies.text(item.path("type"));
            if (type.equals("message") && !streamedText) {
                reply.parts(item.path("content")).forEach(part -> reply.say(part.path("text")));
            } else if (type.equals("reasoning")) {
                item.path("summary").forEach(part -> reply.thinking.append(Bodies.text(part.path("text"))));
            } else if (type.equals("function_call") || type.equals("custom_tool_call")) {
                String arguments = Bodies.text(item.path(item.has("arguments") ? "arguments" : "input"));
                reply.addCall(Bodies.text(item.path("call_id")), Bodies.text(item.path("name")), arguments);
            }
        }
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return body.path("input")
                .valueStream()
                .filter(item -> Bodies.text(item.path("type")).endsWith("_call_output"))
                .map(item -> new ToolOutput(Bodies.text(item.path("call_id")), "", item.path("output"), false))
                .toList();
    }
}
