package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads replies that are written with single quotes. */
final class WireSamples {
    static final Map<String, ChatRoute> ROUTES = Map.of(
            "ollama", OllamaWire.CHAT,
            "chat", OpenAiWire.CHAT,
            "responses", OpenAiWire.RESPONSES,
            "anthropic", AnthropicWire.MESSAGES,
            "gemini", Wires.GEMINI.chatRoute("m"));

    static final WireRoute.RequestDefaults DEFAULTS =
            new WireRoute.RequestDefaults(100, null, null, null, false, null, false);

    private WireSamples() {}

    static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }

    static ReplyDecoder stream(String route, String... events) {
        var decoder = new ReplyDecoder(ROUTES.get(route), true, 100);
        Stream.of(events)
                .map(event -> route.equals("ollama") ? event + "\n" : "data: " + event + "\n\n")
                .forEach(event -> decoder.read(event.replace('\'', '"').getBytes(UTF_8)));
        return decoder;
    }

    static Reply whole(String route, String... events) {
        ReplyDecoder decoder = stream(route, events);
        assertThat(decoder.finish()).isEmpty();
        return decoder.reply();
    }
}
