package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for Anthropic's Messages API. */
final class AnthropicRoute implements WireRoute {
    private static final List<String> COUNTS =
            List.of("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");

    @Override
    public WireProtocol wire() {
        return WireProtocol.ANTHROPIC;
    }

    @Override
    public String path() {
        return "/v1/messages";
    }

    @Override
    public boolean streamed(JsonNode body) {
        return body.path("stream").booleanValue(false);
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        boolean bounded =
                WireJson.onlyParts(body.path("messages"), Set.of("text", "thinking", "tool_use", "tool_result"))
                        && WireJson.onlyClientTools(body)
                        && !WireJson.hasAny(body, "mcp_servers", "container", "context_management");
        return new CostBounds(WireJson.cap(body, "max_tokens", defaults.output()), 1, bounded, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        long index = WireJson.count(event.path("index"));
        JsonNode delta = event.path("delta");
        switch (WireJson.text(event.path("type"))) {
            case "message_start" -> {
                reply.begun = true;
                readUsage(event.path("message").path("usage"), reply);
                // The output count here is only where it began.
                reply.usage.remove("output_tokens");
            }
            case "content_block_start" -> readBlock(event.path("content_block"), index, reply);
            case "content_block_delta" -> {
                reply.appendText(delta.path("text"));
                reply.think(delta.path("thinking"));
                if (reply.calls.containsKey(index)) {
                    reply.call(index).arguments.append(reply.outputSize.add(WireJson.text(delta.path("partial_json"))));
                }
            }
            case "message_delta" -> {
                readStop(delta, reply);
                readUsage(event.path("usage"), reply);
                reply.end = event;
            }
            case "message_stop" -> end(reply);
            default -> {}
        }
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        List<JsonNode> blocks = reply.parts(body.path("content"));
        for (int index = 0; index < blocks.size(); index++) {
            readBlock(blocks.get(index), index, reply);
        }
        readStop(body, reply);
        readUsage(body.path("usage"), reply);
        reply.end = body;
        reply.begun = body.hasNonNull("stop_reason");
        end(reply);
    }

    private static void readBlock(JsonNode block, long index, ReplyBuilder reply) {
        reply.appendText(block.path("text"));
        reply.think(block.path("thinking"));
        if (WireJson.text(block.path("type")).equals("tool_use")) {
            ReplyBuilder.PartialCall call = reply.call(index);
            call.id = WireJson.text(block.path("id"));
            call.name = WireJson.text(block.path("name"));
            call.arguments.append(
                    reply.outputSize.add(block.path("input").isEmpty() ? "" : Json.string(block.path("input"))));
        }
    }

    private static void readStop(JsonNode message, ReplyBuilder reply) {
        String reason = WireJson.text(message.path("stop_reason"));
        reply.capped |= reason.equals("max_tokens") || reason.equals("model_context_window_exceeded");
        reply.filtered |= reason.equals("refusal");
    }

    /** Counts are cumulative, so a later one replaces an earlier. Compaction is counted only among the iterations. */
    private static void readUsage(JsonNode usage, ReplyBuilder reply) {
        for (String name : COUNTS) {
            long iterated = usage.path("iterations")
                    .valueStream()
                    .limit(16)
                    .mapToLong(iteration -> WireJson.count(iteration.path(name)))
                    .filter(count -> count >= 0)
                    .reduce(Long::sum)
                    .orElse(-1);
            long count = Math.max(WireJson.count(usage.path(name)), iterated);
            if (count >= 0) {
                reply.usage.put(name, count);
            }
        }
    }

    private static void end(ReplyBuilder reply) {
        reply.ended = reply.begun;
        long fresh = reply.usage.getOrDefault("input_tokens", -1L);
        long read = reply.usage.getOrDefault("cache_read_input_tokens", 0L);
        long written = reply.usage.getOrDefault("cache_creation_input_tokens", 0L);
        reply.count(
                fresh < 0 ? -1 : fresh + read + written, reply.usage.getOrDefault("output_tokens", -1L), read, written);
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return body.path("messages")
                .valueStream()
                .flatMap(message -> message.path("content").valueStream())
                .filter(block -> WireJson.text(block.path("type")).equals("tool_result"))
                .map(block -> new ToolOutput(
                        WireJson.text(block.path("tool_use_id")),
                        "",
                        block.path("content"),
                        block.path("is_error").booleanValue(false)))
                .toList();
    }
}
