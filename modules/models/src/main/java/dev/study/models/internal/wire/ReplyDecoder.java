package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.spi.internal.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a reply's bytes as they arrive, whether they are server-sent events, JSON lines or one JSON document. */
public final class ReplyDecoder {
    private enum Framing {
        UNKNOWN,
        EVENTS,
        LINES,
        DOCUMENT
    }

    private static final List<String> EVENT_FIELDS = List.of("data:", "event:", "id:", "retry:", "error:", ":");
    private static final byte[] DATA = "data:".getBytes(UTF_8);
    private static final String REPORTED = "the provider reported an error: ";

    private final WireRoute route;
    private final boolean streamed;
    private final ReplyBuilder draft;

    /** The lines of the event or document under way. */
    private final StreamedText pending = new StreamedText();

    private Framing framing = Framing.UNKNOWN;
    private boolean errorEvent;
    private boolean finished;
    private @Nullable Reply whole;

    public ReplyDecoder(WireRoute route, boolean streamed, long cap) {
        this.route = route;
        this.streamed = streamed;
        this.draft = new ReplyBuilder(cap);
    }

    /** Reads whole lines. Only the last piece of a reply may end inside one. */
    public void read(byte[] lines) {
        for (int from = 0; from < lines.length && !over(); ) {
            int to = from;
            while (to < lines.length && lines[to] != '\n' && lines[to] != '\r') {
                to++;
            }
            line(lines, from, to);
            from = to + (to + 1 < lines.length && lines[to] == '\r' && lines[to + 1] == '\n' ? 2 : 1);
        }
    }

    /** Whether nothing that follows could matter. */
    public boolean over() {
        return draft.ended || draft.error != null;
    }

    /** Reads what is left, after which nothing may be read. Gives the reason why the reply is not a whole one, if it is not. */
    public Optional<String> finish() {
        if (!finished && framing == Framing.DOCUMENT) {
            JsonNode body = parse(pending.take());
            if (!over()) {
                route.readWhole(body, draft);
            }
        } else if (!over()) {
            event(pending.take());
        }
        finished = true;
        if (draft.error != null) {
            return Optional.of(draft.error);
        }
        return draft.ended || draft.mayEnd
                ? Optional.empty()
                : Optional.of("the reply ended without its terminal event");
    }

    public Reply reply() {
        if (finished && whole == null) {
            whole = draft.reply();
        }
        return whole != null ? whole : draft.reply();
    }

    public OutputSizeCounter volume() {
        return draft.outputSize;
    }

    /** The answer's text from {@code offset} on, as it came and with any inline thinking still in it. */
    public String textFrom(int offset) {
        return draft.text.from(offset);
    }

    private void line(byte[] bytes, int from, int to) {
        if (framing == Framing.UNKNOWN) {
            framing = framing(new String(bytes, from, to - from, UTF_8));
        }
        if (framing == Framing.DOCUMENT) {
            hold(new String(bytes, from, to - from, UTF_8));
        } else if (framing == Framing.LINES) {
            event(new String(bytes, from, to - from, UTF_8));
        } else if (from == to) {
            event(pending.take());
        } else if (Arrays.equals(bytes, from, Math.min(to, from + DATA.length), DATA, 0, DATA.length)) {
            hold(new String(bytes, from + DATA.length, to - from - DATA.length, UTF_8));
        } else if (bytes[from] == 'e') {
            field(new String(bytes, from, to - from, UTF_8));
        }
    }

    /** Some servers name an error outside an event's data, and then end the stream as if it were whole. */
    private void field(String line) {
        String value = line.substring(line.indexOf(':') + 1).strip();
        if (line.startsWith("event:")) {
            errorEvent = value.equals("error");
        } else if (line.startsWith("error:") && !value.isEmpty()) {
            reported(value);
        }
    }

    private void reported(String error) {
        JsonNode value = Json.parseOrMissing(error);
        if (value.isObject()) {
            reported(value);
        } else {
            draft.error = REPORTED + Text.quote(error.strip());
        }
    }

    private void reported(JsonNode error) {
        if (Endings.modelsMistake(error)) {
            Endings.read(error.path("error").path("code"), draft);
            draft.ended = true;
        } else {
            draft.error = REPORTED + WireErrors.errorText(error);
        }
    }

    private Framing framing(String firstLine) {
        for (String field : EVENT_FIELDS) {
            if (firstLine.startsWith(field)) {
                return Framing.EVENTS;
            }
        }
        if (firstLine.isBlank()) {
            return Framing.UNKNOWN;
        }
        return streamed && route.streamsLines() ? Framing.LINES : Framing.DOCUMENT;
    }

    private void hold(String line) {
        if (!pending.isEmpty()) {
            pending.append("\n");
        }
        pending.append(line);
    }

    private void event(String data) {
        if (errorEvent) {
            reported(data);
        } else if (data.length() < 64 && data.strip().equals("[DONE]")) {
            route.readDone(draft);
        } else if (!data.isBlank()) {
            JsonNode event = parse(data);
            if (!over()) {
                route.readEvent(event, draft);
            }
        }
    }

    /** The object in {@code text}. If it is unreadable or is an error, the draft says so. */
    private JsonNode parse(String text) {
        JsonNode value = Json.parseOrMissing(text);
        if (!value.isObject()) {
            draft.error = "the reply is cut off or is not the wire's JSON: " + Text.quote(text.strip());
        } else if (value.hasNonNull("error")
                || WireJson.text(value.path("type")).equals("error")
                || WireJson.text(value.path("object")).equals("error")) {
            reported(value);
        }
        return value;
    }
}
