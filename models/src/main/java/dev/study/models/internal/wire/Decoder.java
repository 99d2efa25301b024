package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.models.chat.Reply;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a reply's bytes as they arrive, whether they are server-sent events, JSON lines or one JSON document. */
public final class Decoder {
    private enum Framing {
        UNKNOWN,
        EVENTS,
        LINES,
        DOCUMENT
    }

    private final Route route;
    private final boolean streamed;
    private final Draft draft;
    private final StringBuilder pending = new StringBuilder();
    private Framing framing = Framing.UNKNOWN;

    public Decoder(Route route, boolean streamed, long cap) {
        this.route = route;
        this.streamed = streamed;
        this.draft = new Draft(cap);
    }

    /** Reads whole lines. Only the last piece of a reply may end inside one. */
    public void read(byte[] lines) {
        new String(lines, UTF_8).lines().forEach(this::line);
    }

    /** Whether nothing that follows could matter. */
    public boolean over() {
        return draft.ended || draft.error != null;
    }

    /** Reads what is left. Gives the reason why the reply is not a whole one, if it is not. */
    public Optional<String> finish() {
        if (framing == Framing.DOCUMENT) {
            parse(pending.toString()).ifPresent(body -> route.readWhole(body, draft));
        } else if (framing == Framing.EVENTS) {
            line("");
        }
        if (draft.error != null) {
            return Optional.of(draft.error);
        }
        return draft.ended ? Optional.empty() : Optional.of("the reply ended without its terminal event");
    }

    public Reply reply() {
        return draft.reply();
    }

    /** The answer's text from {@code offset} on, as it came and with any inline thinking still in it. */
    public String textFrom(int offset) {
        return draft.text.substring(offset);
    }

    private void line(String line) {
        if (framing == Framing.UNKNOWN && !line.isBlank()) {
            framing = Stream.of("data:", "event:", "id:", "retry:", ":").anyMatch(line::startsWith)
                    ? Framing.EVENTS
                    : streamed && route.wire() == Wire.OLLAMA ? Framing.LINES : Framing.DOCUMENT;
        }
        if (over()) {
            return;
        }
        if (framing == Framing.DOCUMENT) {
            pending.append(line).append('\n');
        } else if (framing == Framing.LINES) {
            event(line);
        } else if (line.startsWith("data:")) {
            pending.append(line, "data:".length(), line.length()).append('\n');
        } else if (line.isEmpty()) {
            event(pending.toString());
            pending.setLength(0);
        }
    }

    private void event(String data) {
        if (data.strip().equals("[DONE]")) {
            draft.ended = route == Route.OPENAI_CHAT && draft.begun;
        } else if (!data.isBlank()) {
            parse(data).ifPresent(event -> route.readEvent(event, draft));
        }
    }

    /** The object in {@code text}, unless it is unreadable or is an error. */
    private Optional<JsonNode> parse(String text) {
        JsonNode value = Json.parseOrMissing(text);
        if (!value.isObject()) {
            draft.error = "the reply is cut off or is not the wire's JSON: " + Text.quote(text.strip());
        } else if (value.hasNonNull("error") || Bodies.text(value.path("type")).equals("error")) {
            draft.error = "the provider reported an error: " + Wire.errorText(value);
        }
        return draft.error == null ? Optional.of(value) : Optional.empty();
    }
}
