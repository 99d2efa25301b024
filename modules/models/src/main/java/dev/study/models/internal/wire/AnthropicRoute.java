package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for Anthropic's Messages API. */
final class AnthropicRoute implements ChatRoute {
    private static final String KIND = "anthropic";
    private static final String CAP = "max_tokens";
    private static final Set<String> TEXT_BLOCKS =
            Set.of("text", "thinking", "redacted_thinking", "tool_use", "tool_result", "tool_reference");
    private static final List<String> REFUSED_KEYWORDS = List.of(
            "oneOf",
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "maxItems");
    private static final List<String> COUNTS =
            List.of("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");

    @Override
    public WireProtocol wire() {
        return Wires.ANTHROPIC;
    }

    @Override
    public String path() {
        return "/v1/messages";
    }

    @Override
    public String capField(JsonNode body) {
        return CAP;
    }

    @Override
    public Optional<String> refusal(JsonNode schema) {
        return OutputSchemas.open(schema)
                .or(() -> OutputSchemas.unsupported(schema, REFUSED_KEYWORDS))
                .or(() -> OutputSchemas.parts(schema).stream()
                        .filter(part -> WireJson.count(part.schema().path("minItems")) > 1)
                        .findFirst()
                        .map(part -> part.where() + " has minItems above 1, which is not supported"))
                .or(() ->
                        OutputSchemas.recursive(schema) ? Optional.of("the schema refers to itself") : Optional.empty())
                .or(() -> OutputSchemas.untyped(schema));
    }

    @Override
    public ObjectNode encode(Chat chat) {
        ObjectNode body = Json.object().put("model", chat.model());
        ArrayNode messages = body.putArray("messages");
        if (chat.system() != null) {
            body.put("system", chat.system());
        }
        chat.messages().forEach(message -> write(chat, message, messages));
        chat.tools()
                .forEach(tool -> WireJson.tool(
                        tool, "input_schema", body.withArrayProperty("tools").addObject()));
        body.setAll(WireJson.options(chat));
        if (chat.schema() != null) {
            body.withObjectProperty("output_config")
                    .putObject("format")
                    .put("type", "json_schema")
                    .set(
                            "schema",
                            OutputSchemas.open(chat.schema()).isEmpty()
                                    ? OutputSchemas.closed(chat.schema())
                                    : chat.schema());
        }
        return body.put("stream", true);
    }

    /**
     * This wire caches only up to a mark, and looks for an earlier entry only 20 blocks back from one. So the end of the
     * request before is marked too.
     */
    @Override
    public ObjectNode encodeForCache(Chat chat) {
        ObjectNode body = encode(chat);
        List<JsonNode> asked = body.path("messages")
                .valueStream()
                .filter(message -> WireJson.text(message.path("role")).equals("user"))
                .toList();
        for (JsonNode message : asked.subList(Math.max(0, asked.size() - 2), asked.size())) {
            JsonNode content = message.path("content");
            ObjectNode last = content.isString()
                    ? ((ObjectNode) message)
                            .putArray("content")
                            .addObject()
                            .put("type", "text")
                            .set("text", content)
                    : (ObjectNode) content.path(content.size() - 1);
            last.putObject("cache_control").put("type", "ephemeral");
        }
        return body;
    }

    private static void write(Chat chat, Message message, ArrayNode messages) {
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
                        .put("data", WireJson.base64(image));
            }
            blocks.addObject().put("type", "text").put("text", user.text());
        } else if (message instanceof Message.Assistant assistant) {
            ArrayNode blocks = blocks(assistant, WireJson.reasoning(chat, assistant, KIND));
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

    /** This wire rejects an empty block, an empty turn, and thinking that has changed or moved. */
    private static ArrayNode blocks(Message.Assistant assistant, JsonNode given) {
        ArrayNode blocks = Json.array();
        if (given.isEmpty() && !assistant.text().isBlank()) {
            blocks.addObject().put("type", "text").put("text", assistant.text());
        }
        Iterator<ToolCall> calls = assistant.calls().iterator();
        for (JsonNode block : given) {
            String type = WireJson.text(block.path("type"));
            if (type.equals("tool_use")) {
                if (calls.hasNext()) {
                    blocks.add(block(calls.next()));
                }
            } else if (!type.equals("text")
                    || !WireJson.text(block.path("text")).isBlank()) {
                blocks.add(block);
            }
        }
        calls.forEachRemaining(call -> blocks.add(block(call)));
        return blocks;
    }

    private static ObjectNode block(ToolCall call) {
        return Json.object()
                .put("type", "tool_use")
                .put("id", call.id())
                .put("name", call.name())
                .set("input", WireJson.asObject(call));
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        // An edit that clears only shortens the prompt. Any other, such as compaction, is a further model call.
        boolean onlyClears = body.path("context_management")
                .path("edits")
                .valueStream()
                .allMatch(edit -> WireJson.text(edit.path("type")).startsWith("clear_"));
        boolean bounded = WireJson.onlyParts(body.path("messages"), TEXT_BLOCKS)
                && WireJson.onlyClientTools(body)
                && onlyClears
                && body.path("mcp_servers").isEmpty()
                && !WireJson.hasAny(body, "container", "thread", "fallbacks");
        // A cap of 0 is a real one here, with which clients warm the cache.
        long cap = WireJson.count(body.path(CAP)) == 0 ? 0 : WireJson.cap(body, CAP, defaults.output());
        return new CostBounds(cap, 1, bounded, false);
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        long index = WireJson.count(event.path("index"));
        JsonNode delta = event.path("delta");
        switch (WireJson.text(event.path("type"))) {
            case "message_start" -> {
                reply.end = event.path("message");
                reply.begun = true;
                readUsage(event.path("message").path("usage"), reply);
                // The output count here is only where it began.
                reply.usage.remove("output_tokens");
            }
            case "content_block_start" -> readBlock(event.path("content_block"), index, reply);
            case "content_block_delta" -> {
                reply.appendText(delta.path("text"));
                reply.think(delta.path("thinking"));
                List.of("text", "thinking", "signature")
                        .forEach(field -> reply.turn.append(index, field, delta.path(field)));
                if (reply.calls.containsKey(index)) {
                    reply.call(index).arguments.append(reply.outputSize.add(WireJson.text(delta.path("partial_json"))));
                }
            }
            case "message_delta" -> {
                Endings.read(delta.path("stop_reason"), reply);
                readUsage(event.path("usage"), reply);
                reply.end = withEarlierUsage(event, reply.end);
            }
            case "message_stop" -> end(reply);
            default -> {}
        }
    }

    /** Only a stream's first event says how its prompt was billed: at which speed, and for how long it is cached. */
    private static JsonNode withEarlierUsage(JsonNode event, JsonNode earlier) {
        if (event.path("usage") instanceof ObjectNode usage) {
            Stream.of("cache_creation", "service_tier", "speed")
                    .filter(name ->
                            !usage.hasNonNull(name) && earlier.path("usage").has(name))
                    .forEach(name -> usage.set(name, earlier.path("usage").path(name)));
        }
        return event;
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        List<JsonNode> blocks = reply.parts(body.path("content"));
        for (int index = 0; index < blocks.size(); index++) {
            readBlock(blocks.get(index), index, reply);
        }
        Endings.read(body.path("stop_reason"), reply);
        readUsage(body.path("usage"), reply);
        reply.end = body;
        reply.begun = body.hasNonNull("stop_reason");
        end(reply);
    }

    private static void readBlock(JsonNode block, long index, ReplyBuilder reply) {
        reply.appendText(block.path("text"));
        reply.think(block.path("thinking"));
        reply.turn.begin(index, block);
        if (WireJson.text(block.path("type")).endsWith("thinking")) {
            reply.turnKind = KIND;
        }
        if (WireJson.text(block.path("type")).equals("tool_use")) {
            ReplyBuilder.PartialCall call = reply.call(index);
            call.id = WireJson.text(block.path("id"));
            call.name = WireJson.text(block.path("name"));
            call.arguments.append(
                    reply.outputSize.add(block.path("input").isEmpty() ? "" : Json.string(block.path("input"))));
        }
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
        long read = reply.usage.getOrDefault("cache_read_input_tokens", -1L);
        long written = reply.usage.getOrDefault("cache_creation_input_tokens", 0L);
        reply.count(
                fresh < 0 ? -1 : fresh + Math.max(read, 0) + written,
                reply.usage.getOrDefault("output_tokens", -1L),
                read,
                written);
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
