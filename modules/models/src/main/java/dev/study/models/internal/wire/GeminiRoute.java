package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The codec for Gemini's {@code generateContent}. The server reads each field in camel case and in snake case. */
record GeminiRoute(String version, String modelName, boolean streams) implements ChatRoute {
    private static final String KIND = "gemini";
    private static final String CONFIG = "generationConfig";
    private static final String CAP = "maxOutputTokens";
    private static final String ANSWERS = "candidateCount";

    /** The options that stand beside {@code generationConfig}. All others go into it. */
    private static final Set<String> OUTER_OPTIONS =
            Set.of("safetySettings", "toolConfig", "cachedContent", "labels", "serviceTier", "store");

    private static final Set<String> TEXT_MEMBERS =
            Set.of("text", "thought", "thoughtSignature", "functionCall", "functionResponse");

    /** The server takes these in a schema, and ignores them. */
    private static final List<String> IGNORED_KEYWORDS = List.of(
            "const",
            "allOf",
            "pattern",
            "minLength",
            "maxLength",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf");

    /** Google's stand-in for the signature of a call that another model made. */
    private static final String NO_SIGNATURE = "skip_thought_signature_validator";

    private static final Pattern SNAKE = Pattern.compile("_([a-z])");

    @Override
    public WireProtocol wire() {
        return Wires.GEMINI;
    }

    @Override
    public String path() {
        return "/%s/models/%s:%s"
                .formatted(
                        version,
                        URLEncoder.encode(modelName, UTF_8).replace("+", "%20"),
                        streams ? "streamGenerateContent?alt=sse" : "generateContent");
    }

    @Override
    public String model(JsonNode body) {
        return modelName;
    }

    @Override
    public boolean streamed(JsonNode body) {
        return streams;
    }

    @Override
    public String capField(JsonNode body) {
        return CAP;
    }

    @Override
    public JsonNode options(JsonNode body) {
        ObjectNode options = camelCased(body).retain(OUTER_OPTIONS).setAll(camelCased(body.path(CONFIG)));
        return options.remove(List.of("responseMimeType", "responseJsonSchema", "responseSchema"));
    }

    @Override
    public long templateTokens(JsonNode body) {
        long tools = body.path("tools")
                .valueStream()
                .mapToLong(tool -> camelCased(tool).path("functionDeclarations").size())
                .sum();
        return TemplateAllowance.of(body.path("contents").size(), tools);
    }

    @Override
    public Optional<String> refusal(JsonNode schema) {
        return OutputSchemas.unsupported(schema, IGNORED_KEYWORDS);
    }

    @Override
    public ObjectNode encode(Chat chat) {
        ObjectNode body = Json.object();
        ArrayNode contents = body.putArray("contents");
        chat.messages().forEach(message -> write(chat, message, contents));
        if (chat.system() != null) {
            body.putObject("systemInstruction").putArray("parts").addObject().put("text", chat.system());
        }
        if (!chat.tools().isEmpty()) {
            ArrayNode declared = body.putArray("tools").addObject().putArray("functionDeclarations");
            chat.tools().forEach(tool -> WireJson.tool(tool, "parametersJsonSchema", declared.addObject()));
        }
        ObjectNode options = camelCased(WireJson.options(chat));
        ObjectNode config = camelCased(options.path(CONFIG));
        options.remove(CONFIG);
        options.properties()
                .forEach(option -> (OUTER_OPTIONS.contains(option.getKey()) ? body : config)
                        .set(option.getKey(), option.getValue()));
        WireJson.move(config, "maxTokens", config, CAP);
        if (chat.schema() != null) {
            config.put("responseMimeType", "application/json").set("responseJsonSchema", chat.schema());
        }
        return body.set(CONFIG, config);
    }

    private static void write(Chat chat, Message message, ArrayNode contents) {
        if (message instanceof Message.User user) {
            ArrayNode parts = contents.addObject().put("role", "user").putArray("parts");
            for (Message.Image image : user.images()) {
                parts.addObject()
                        .putObject("inlineData")
                        .put("mimeType", image.mediaType())
                        .put("data", WireJson.base64(image));
            }
            parts.addObject().put("text", user.text());
        } else if (message instanceof Message.Assistant assistant) {
            JsonNode given = WireJson.reasoning(chat, assistant, KIND);
            JsonNode parts = given.isEmpty() ? parts(assistant) : given;
            // This wire rejects an empty turn.
            if (!parts.isEmpty()) {
                contents.addObject().put("role", "model").set("parts", parts);
            }
        } else if (message instanceof Message.ToolResult result) {
            write(result, contents);
        }
    }

    private static ArrayNode parts(Message.Assistant assistant) {
        ArrayNode parts = Json.array();
        if (!assistant.text().isEmpty()) {
            parts.addObject().put("text", assistant.text());
        }
        for (ToolCall call : assistant.calls()) {
            parts.addObject()
                    .put("thoughtSignature", NO_SIGNATURE)
                    .putObject("functionCall")
                    .put("name", call.name())
                    .set("args", WireJson.asObject(call));
        }
        return parts;
    }

    /** The results of one turn's calls share one turn, and have an id only if the model gave the call one. */
    private static void write(Message.ToolResult result, ArrayNode contents) {
        if (!contents.path(contents.size() - 1).path("parts").path(0).has("functionResponse")) {
            contents.addObject().put("role", "user");
        }
        ObjectNode response = contents.path(contents.size() - 1)
                .withArrayProperty("parts")
                .addObject()
                .putObject("functionResponse");
        String id = result.call().id();
        if (contents.path(contents.size() - 2)
                .path("parts")
                .valueStream()
                .anyMatch(part -> id.equals(part.path("functionCall").path("id").stringValue(null)))) {
            response.put("id", id);
        }
        response.put("name", result.call().name())
                .putObject("response")
                .put(result.failed() ? "error" : "output", result.text());
    }

    @Override
    public CostBounds shape(ObjectNode body, RequestDefaults defaults) {
        // With one spelling left, the server cannot read another cap than Study does.
        ObjectNode config = camelCased(body.path("generation_config")).setAll(camelCased(body.path(CONFIG)));
        body.set(CONFIG, config).remove("generation_config");
        long cap = WireJson.cap(config, CAP, defaults.output());
        long answers = config.hasNonNull(ANSWERS) ? WireJson.cap(config, ANSWERS, 1) : 1;
        ObjectNode request = camelCased(body);
        boolean bounded = !WireJson.hasAny(request, "cachedContent", "continuationToken")
                && oneOrMore(request.path("tools"))
                        .allMatch(tool ->
                                camelCased(tool).without("functionDeclarations").isEmpty())
                && Stream.concat(parts(request.path("contents")), parts(request.path("systemInstruction")))
                        .allMatch(part -> TEXT_MEMBERS.containsAll(part.propertyNames())
                                && !part.path("functionResponse").has("parts"));
        return new CostBounds(cap, answers, bounded, false);
    }

    private static Stream<ObjectNode> parts(JsonNode contents) {
        return oneOrMore(contents)
                .flatMap(content -> oneOrMore(content.path("parts")))
                .map(GeminiRoute::camelCased);
    }

    /** The server takes a lone object for a list of one. */
    private static Stream<JsonNode> oneOrMore(JsonNode value) {
        return value.isObject() ? Stream.of(value) : value.valueStream();
    }

    /** An object's own members under their names in camel case, without those that are null. */
    private static ObjectNode camelCased(JsonNode object) {
        ObjectNode renamed = Json.object();
        object.propertyStream()
                .filter(member -> !member.getValue().isNull())
                .forEach(member -> renamed.set(
                        SNAKE.matcher(member.getKey())
                                .replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT)),
                        member.getValue()));
        return renamed;
    }

    @Override
    public void readEvent(JsonNode event, ReplyBuilder reply) {
        for (JsonNode candidate : reply.parts(event.path("candidates"))) {
            List<JsonNode> parts = reply.parts(candidate.path("content").path("parts"));
            if (!parts.isEmpty()) {
                // Counts that came before these parts leave them out.
                reply.counts = null;
            }
            if (WireJson.count(candidate.path("index")) <= 0) {
                parts.forEach(part -> readPart(part, reply));
                reply.mayEnd |= !WireJson.text(candidate.path("finishReason")).isEmpty();
            }
            Endings.read(candidate.path("finishReason"), reply);
        }
        String blocked = WireJson.text(event.path("promptFeedback").path("blockReason"));
        if (!blocked.isEmpty()) {
            reply.ending = blocked;
            reply.filtered = true;
            reply.mayEnd = true;
        }
        readUsage(event.path("usageMetadata"), reply);
        reply.end = event;
    }

    @Override
    public void readWhole(JsonNode body, ReplyBuilder reply) {
        readEvent(body, reply);
    }

    private static void readPart(JsonNode part, ReplyBuilder reply) {
        JsonNode text = part.path("text");
        if (part.path("thought").booleanValue(false)) {
            reply.think(text);
        } else {
            reply.appendText(text);
        }
        JsonNode call = part.path("functionCall");
        if (call.isObject()) {
            String arguments = call.hasNonNull("args") ? Json.text(call.path("args")) : "";
            reply.addCall(
                    WireJson.text(call.path("id")), WireJson.text(call.path("name")), reply.outputSize.add(arguments));
        }
        if (call.isObject() || part.has("thoughtSignature")) {
            reply.turnKind = KIND;
        }
        // A stream gives one text as many parts. One that is signed must stay apart.
        JsonNode last = reply.turn.at(reply.turn.last());
        if (plainText(part) && plainText(last) && part.path("thought").equals(last.path("thought"))) {
            reply.turn.append(reply.turn.last(), "text", text);
        } else if (!plainText(part) || !WireJson.text(text).isEmpty()) {
            reply.turn.add(part);
        }
    }

    private static boolean plainText(JsonNode part) {
        return part.has("text") && part.size() == (part.has("thought") ? 2 : 1);
    }

    private static void readUsage(JsonNode usage, ReplyBuilder reply) {
        long input = sum(usage, "promptTokenCount", "toolUsePromptTokenCount");
        long output = sum(usage, "candidatesTokenCount", "thoughtsTokenCount");
        long billed = Math.max(output, WireJson.count(usage.path("totalTokenCount")) - input);
        // A count of zero is left out, which is believable only when nothing was said.
        if (input > 0 && output >= 0 && (billed > 0 || reply.outputSize.bytes() == 0)) {
            reply.count(input, billed, WireJson.count(usage.path("cachedContentTokenCount")), 0);
        }
    }

    /** The sum of the counts that are there, or -1 if one is unreadable. */
    private static long sum(JsonNode usage, String first, String second) {
        long one = usage.has(first) ? WireJson.count(usage.path(first)) : 0;
        long other = usage.has(second) ? WireJson.count(usage.path(second)) : 0;
        return one < 0 || other < 0 ? -1 : one + other;
    }

    @Override
    public List<ToolOutput> toolOutputs(JsonNode body) {
        return parts(body.path("contents"))
                .map(part -> part.path("functionResponse"))
                .filter(JsonNode::isObject)
                .map(result -> {
                    JsonNode response = result.path("response");
                    boolean failed = response.hasNonNull("error");
                    // Clients wrap a plain value in an object of one member.
                    JsonNode value = response.size() == 1 && WireJson.hasAny(response, "output", "result", "error")
                            ? response.iterator().next()
                            : response;
                    return new ToolOutput(
                            WireJson.text(result.path("id")), WireJson.text(result.path("name")), value, failed);
                })
                .toList();
    }
}
