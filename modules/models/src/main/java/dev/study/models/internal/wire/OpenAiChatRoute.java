package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for OpenAI's Chat Completions API, which most other servers speak too. */
final class OpenAiChatRoute implements ChatRoute {
    private static final String OLD_CAP = "max_tokens";
    private static final String NEW_CAP = "max_completion_tokens";

    /** These models reject the old field wherever they are served. */
    private static final Pattern NEW_CAP_ONLY = Pattern.compile("o\\d(-.*)?|gpt-[5-9].*|ft:(o\\d[-:]|gpt-[5-9]).*");

    private static final Set<String> TEXT_PARTS = Set.of("text", "refusal");

    private static final String KIND = "chat";

    /** Servers differ in where they put thinking, and each wants it back there. */
    private static final List<String> THINKING = List.of("reasoning_content", "reasoning");

    /** OpenRouter's signed and encrypted reasoning. */
    private static final String DETAILS = "reasoning_details";

    /** Gemini's signatures, on a call or on the message. */
    private static final String EXTRA = "extra_content";

    @Override
    public WireProtocol wire() {
        return Wires.OPENAI;
    }

    @Override
    public String path() {
        return "/chat/completions";
    }

    @Override
    public String capField(JsonNode body) {
        return body.has(OLD_CAP) ? OLD_CAP : NEW_CAP;
    }

    @Override
    public ObjectNode encode(Chat chat) {
        ObjectNode body =
                WireJson.chat(chat, (message, out) -> write(chat, message, out)).setAll(WireJson.options(chat));
        if (chat.schema() != null) {
            OutputSchemas.writeStrict(
                    chat.schema(),
                    body.putObject("response_format").put("type", "json_schema").putObject("json_schema"));
        }
        return body.put("stream", true);
    }

    private static void write(Chat chat, Message message, ObjectNode out) {
        if (message instanceof Message.User user && user.images().isEmpty()) {
            out.put("role", "user").put("content", user.text());
        } else if (message instanceof Message.User user) {
            ArrayNode parts = out.put("role", "user").putArray("content");
            parts.addObject().put("type", "text").put("text", user.text());
            for (Message.Image image : user.images()) {
                parts.addObject()
                        .put("type", "image_url")
                        .putObject("image_url")
                        .put("url", WireJson.dataUrl(image));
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
                        .put("arguments", Json.string(WireJson.asObject(call)));
            }
            writeReasoning(WireJson.reasoning(chat, assistant, KIND), out);
        } else if (message instanceof Message.ToolResult result) {
            out.put("role", "tool").put("tool_call_id", result.call().id()).put("content", result.text());
        }
    }

    /** The first part holds the message's own members, and what each call came with. The rest are the details. */
    private static void writeReasoning(JsonNode parts, ObjectNode message) {
        if (parts.path(0) instanceof ObjectNode members) {
            message.setAll(members.deepCopy().without("calls"));
            for (int index = 0; index < members.path("calls").size(); index++) {
                if (message.path("tool_calls").path(index) instanceof ObjectNode call
                        && members.path("calls").hasNonNull(index)) {
                    call.set(EXTRA, members.path("calls").path(index));
                }
            }
            parts.valueStream()
                    .skip(1)
                    .forEach(detail -> message.withArrayProperty(DETAILS).add(detail));
        }
    }

    @Override
    public Optional<String> refusal(JsonNode schema) {
        return OutputSchemas.notStrict(schema);
    }

    @Override
    public void readDone(ReplyBuilder reply) {
        reply.ended = reply.begun;
        keepCallSignatures(reply);
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        long own = Math.max(WireJson.count(body.path(OLD_CAP)), WireJson.count(body.path(NEW_CAP)));
        long cap = own > 0 ? own : defaults.output();
        // Other servers, Ollama among them, ignore the new field, and would run uncapped.
        boolean honoursNew = defaults.capField() != null
                ? NEW_CAP.equals(defaults.capField())
                : defaults.hostedByOpenAi() || newCapOnly(WireJson.text(body.path("model")));
        long sent = WireJson.cap(body, honoursNew ? NEW_CAP : OLD_CAP, cap);
        String other = honoursNew ? OLD_CAP : NEW_CAP;
        if (WireJson.count(body.path(other)) <= 0 || honoursNew || WireJson.count(body.path(other)) == sent) {
            body.remove(other);
        }
        boolean addUsage = streamed(body)
                && !defaults.usageUnasked()
                && !body.path("stream_options").path("include_usage").booleanValue(false);
        if (addUsage) {
            (body.path("stream_options") instanceof ObjectNode given ? given : body.putObject("stream_options"))
                    .put("include_usage", true);
        }
        long answers = 1;
        for (String key : List.of("n", "best_of")) {
            answers = body.hasNonNull(key) ? Math.max(answers, WireJson.cap(body, key, 1)) : answers;
        }
        boolean bounded = WireJson.onlyParts(body.path("messages"), TEXT_PARTS)
                && WireJson.onlyClientTools(body)
                && !body.hasNonNull("web_search_options");
        for (JsonNode message : body.path("messages")) {
            bounded &= !message.hasNonNull("audio");
        }
        return new CostBounds(cap, answers, bounded, addUsage);
    }

    private static boolean newCapOnly(String model) {
        return (model.startsWith("o") || model.startsWith("gpt-") || model.startsWith("ft:"))
                && NEW_CAP_ONLY.matcher(model).matches();
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        read(event, "delta", reply);
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        read(body, "message", reply);
        JsonNode first = body.path("choices").path(0);
        reply.ended =
                first.hasNonNull("finish_reason") && (first.path("message").isObject() || reply.filtered);
        keepCallSignatures(reply);
    }

    private static void keepCallSignatures(ReplyBuilder reply) {
        if (reply.calls.values().stream().anyMatch(call -> !call.extra.isNull())) {
            ArrayNode extras = members(reply).putArray("calls");
            reply.calls.values().forEach(call -> extras.add(call.extra));
        }
    }

    /** The members that go back on the message. */
    private static ObjectNode members(ReplyBuilder reply) {
        if (reply.turnKind == null) {
            reply.turnKind = KIND;
            reply.turn.add(Json.object());
        }
        return reply.turn.at(0);
    }

    private static void readReasoning(JsonNode message, ReplyBuilder reply) {
        for (String field : THINKING) {
            if (message.path(field).isString()) {
                reply.think(message.path(field));
                members(reply).put(field, "");
                reply.turn.append(0, field, message.path(field));
                break;
            }
        }
        if (message.hasNonNull(EXTRA)) {
            members(reply).set(EXTRA, message.path(EXTRA));
        }
        for (JsonNode piece : message.path(DETAILS)) {
            members(reply);
            readDetail(piece, reply.turn);
        }
    }

    /** A text comes in pieces of one type and index, and its signature in the last. An encrypted detail comes whole. */
    private static void readDetail(JsonNode piece, StreamedParts turn) {
        ObjectNode open = turn.at(turn.last());
        if (piece.has("data")
                || !open.has("type")
                || !piece.path("type").equals(open.path("type"))
                || !piece.path("index").equals(open.path("index"))) {
            turn.add(piece);
            return;
        }
        for (Map.Entry<String, JsonNode> member : piece.properties()) {
            if (member.getKey().equals("text") || member.getKey().equals("summary")) {
                turn.append(turn.last(), member.getKey(), member.getValue());
            } else if (!member.getValue().isNull()) {
                open.set(member.getKey(), member.getValue());
            }
        }
    }

    /** Some vendors report an error in a field of their own, and end the reply as usual. */
    private static void readError(JsonNode holder, ReplyBuilder reply) {
        if (holder.hasNonNull("error")) {
            reply.error = "the provider reported an error: " + WireErrors.errorText(holder);
        }
    }

    private static void read(JsonNode event, String part, ReplyBuilder reply) {
        for (JsonNode choice : event.path("choices")) {

            reply.begun |= choice.path(part).isObject();
            Endings.read(choice.path("finish_reason"), reply);
            reply.begun |= reply.filtered;
            readError(choice, reply);
            if (WireJson.count(choice.path("index")) <= 0) {
                readMessage(choice.path(part), part.equals("delta"), reply);
            }
        }
        readError(event.path("x_groq"), reply);
        JsonNode usage = event.hasNonNull("usage")
                ? event.path("usage")
                : event.path("x_groq").path("usage");
        long input = WireJson.count(usage.path("prompt_tokens"));
        long output = WireJson.count(usage.path("completion_tokens"));
        // Some servers count reasoning in the total alone.
        long billed = output < 0 ? output : Math.max(output, WireJson.count(usage.path("total_tokens")) - input);
        JsonNode cache = usage.path("prompt_tokens_details");
        reply.count(
                input,
                billed,
                WireJson.count(cache.path("cached_tokens")),
                WireJson.count(cache.path("cache_write_tokens")));
        reply.end = event;
    }

    private static void readMessage(JsonNode message, boolean inPieces, ReplyBuilder reply) {
        JsonNode content = message.path("content");
        if (content.isArray()) {
            for (JsonNode part : reply.parts(content)) {
                reply.appendText(part.path("text"));
                part.path("thinking").forEach(piece -> reply.think(piece.path("text"))); // Mistral
            }
        } else {
            reply.appendText(content);
            reply.appendText(message.path("refusal"));
        }
        readReasoning(message, reply);
        for (JsonNode piece : message.path("tool_calls")) {
            String id = WireJson.text(piece.path("id"));
            JsonNode function = piece.path("function");
            String name = WireJson.text(function.path("name"));
            String arguments = function.hasNonNull("arguments") ? Json.text(function.path("arguments")) : "";
            reply.outputSize.add(arguments);
            ReplyBuilder.PartialCall call = inPieces
                    ? reply.toolCallAssembler.add(reply, WireJson.count(piece.path("index")), id, name, arguments)
                    : reply.addCall(id, name, arguments);
            if (piece.hasNonNull(EXTRA)) {
                call.extra = piece.path(EXTRA);
            }
        }
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return WireJson.toolMessages(body);
    }
}
