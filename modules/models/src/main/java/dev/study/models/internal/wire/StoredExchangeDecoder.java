package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Exchange;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Decodes the messages and the reply of a stored exchange, on whichever wire it was made. */
public final class StoredExchangeDecoder {
    private StoredExchangeDecoder() {}

    public static Reply reply(Exchange exchange) {
        WireRoute route = Wires.route(exchange.route()).orElse(OpenAiWire.CHAT);
        var decoder = new ReplyDecoder(route, route.streamed(request(exchange)), Long.MAX_VALUE);
        if (exchange.status() != null && exchange.status() / 100 == 2) {
            decoder.read(exchange.reply().bytes());
            decoder.finish();
        }
        return decoder.reply();
    }

    /** The request's messages, each as its role and its text. */
    public static List<Map.Entry<String, String>> messages(Exchange exchange) {
        JsonNode body = request(exchange);
        List<Map.Entry<String, String>> messages = new ArrayList<>();
        Stream.of("system", "instructions", "systemInstruction", "system_instruction")
                .filter(body::hasNonNull)
                .forEach(key -> messages.add(Map.entry("system", text(body.path(key)))));
        for (JsonNode said :
                List.of(body.path("messages"), body.path("input"), body.path("prompt"), body.path("contents"))) {
            if (said.isString()) {
                messages.add(Map.entry("user", said.stringValue()));
            }
            for (JsonNode message : said.isArray() ? said : Json.array()) {
                String role = message.has("output")
                                || message.path("content").path(0).has("tool_use_id")
                                || message.path("parts").path(0).has("functionResponse")
                        ? "tool"
                        : message.has("type") ? "assistant" : "user";
                messages.add(Map.entry(
                        role.equals("tool")
                                ? role
                                : message.path("role")
                                        .stringValueOpt()
                                        .filter(given -> !given.equals("model"))
                                        .orElse(role),
                        text(message)));
            }
        }
        return messages;
    }

    private static JsonNode request(Exchange exchange) {
        return Json.parseOrMissing(new String(exchange.request().bytes(), UTF_8));
    }

    private static String text(JsonNode part) {
        if (part.isArray()) {
            return part.valueStream().map(StoredExchangeDecoder::text).collect(Collectors.joining("\n"));
        }
        if (!part.isObject()) {
            return part.isNull() ? "" : Json.text(part);
        }
        return Stream.of("content", "text", "output", "parts", "functionResponse", "response", "result")
                .filter(part::has)
                .findFirst()
                .map(key -> text(part.path(key)))
                .orElseGet(() -> "["
                        + part.path("type").stringValueOpt().orElseGet(() -> String.join(", ", part.propertyNames()))
                        + "]");
    }
}
