package dev.study.models.internal.wire;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Builds a reply as its events arrive. Only the first of several answers is kept as text. */
public final class ReplyBuilder {
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    final StreamedText text = new StreamedText();
    final StringBuilder thinking = new StringBuilder();
    final SortedMap<Long, PartialCall> calls = new TreeMap<>();
    final OutputSizeCounter outputSize = new OutputSizeCounter();
    final ToolCallAssembler toolCallAssembler = new ToolCallAssembler();
    final Map<String, Long> timing = new LinkedHashMap<>();
    final List<String> malformed = new ArrayList<>();

    /** Usage fields by name, for a wire that reports them a few at a time. */
    final Map<String, Long> usage = new HashMap<>();

    Reply.@Nullable Counts counts;

    @Nullable
    String error;

    JsonNode end = NullNode.getInstance();
    boolean begun;
    boolean ended;
    boolean capped;
    boolean filtered;
    boolean paused;
    String ending = "";

    /** It is whole if the body ends here, though counts may still follow. */
    boolean mayEnd;

    /** The model's turn in the wire's own form. */
    final StreamedParts turn = new StreamedParts();

    /** The kind of route to which {@link #turn} must go back, once it holds reasoning. */
    @Nullable
    String turnKind;

    /** The request's cap, for a server that does not say when it was reached. */
    final long cap;

    ReplyBuilder(long cap) {
        this.cap = cap;
    }

    static final class PartialCall {
        String id = "";
        String name = "";
        final StringBuilder arguments = new StringBuilder();

        /** What the server wants back with this call. */
        JsonNode extra = NullNode.getInstance();
    }

    /** Adds to the answer. A value of another type is a flaw, since an empty answer would be graded as wrong. */
    void appendText(JsonNode piece) {
        expect(piece, piece.isString(), "text");
        text.append(outputSize.add(WireJson.text(piece)));
    }

    void think(JsonNode piece) {
        thinking.append(outputSize.add(WireJson.text(piece)));
    }

    /** The parts of an answer, which are a list of objects unless they are absent. */
    List<JsonNode> parts(JsonNode list) {
        boolean fits = list.isArray() && list.valueStream().allMatch(JsonNode::isObject);
        expect(list, fits, "a list of parts");
        return fits ? list.valueStream().toList() : List.of();
    }

    private void expect(JsonNode value, boolean fits, String what) {
        if (!fits && !value.isMissingNode() && !value.isNull()) {
            error = "the reply's content is not " + what + ": " + Text.quote(Json.text(value));
        }
    }

    PartialCall call(long index) {
        return calls.computeIfAbsent(index, unused -> new PartialCall());
    }

    PartialCall nextCall() {
        return call(calls.isEmpty() ? 0 : calls.lastKey() + 1);
    }

    PartialCall addCall(String id, String name, String arguments) {
        PartialCall call = nextCall();
        call.id = id;
        call.name = name;
        call.arguments.append(arguments);
        return call;
    }

    /** Takes the counts unless one is unreadable, or they are the zeros that a server gives when it did not count. */
    void count(long input, long output, long cachedInput, long cacheWrite) {
        if (input >= 0 && output >= 0 && input + output > 0) {
            long cached = Math.min(Math.max(cachedInput, 0), input);
            counts = new Reply.Counts(
                    input,
                    output,
                    cachedInput < 0 ? null : Long.valueOf(cached),
                    Math.min(Math.max(cacheWrite, 0), input - cached));
        }
    }

    Reply reply() {
        InlineThinking inline = InlineThinking.of(wellFormed(text.joined()));
        String thought = thinking + inline.thinking();
        List<ToolCall> whole = calls.isEmpty()
                ? List.of()
                : calls.values().stream()
                        .map(call -> new ToolCall(call.id, call.name, WireJson.arguments(call.arguments.toString())))
                        .toList();
        JsonNode reasoning =
                turnKind == null ? NullNode.getInstance() : Json.object().set(turnKind, turn.joined());
        return new Reply(
                inline.answer(),
                thought,
                whole,
                counts,
                capped,
                filtered,
                timing,
                malformed,
                end,
                ending,
                paused,
                reasoning);
    }

    /** A server may cut a character in two. No provider takes the half back in a later turn. */
    private static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return LONE_SURROGATE.matcher(text).replaceAll("\uFFFD");
            }
        }
        return text;
    }
}
