package dev.study.grading.internal.reading;

import dev.study.core.internal.io.Json;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads an output as text or as JSON. */
public final class Outputs {
    private static final Pattern OPENING_FENCE = Pattern.compile("^[A-Za-z][\\w+-]*+[ \\t]*+(?=[\\n{\\[])");

    private Outputs() {}

    /** Trimmed, and the same however line ends and accents were saved. */
    public static String text(JsonNode value) {
        return normalized(Json.text(value).strip());
    }

    public static String normalized(String text) {
        return Normalizer.normalize(text.replace("\r\n", "\n"), Normalizer.Form.NFC);
    }

    /** The same for texts that differ only in letter case. */
    public static String folded(String text) {
        return text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    }

    /** The JSON that the output is; else a missing node. */
    public static JsonNode bareJson(JsonNode value) {
        return value.isString() ? parse(value.stringValue()) : value;
    }

    /** The JSON that the output is, or that its one fenced block is; else a missing node. */
    public static JsonNode json(JsonNode value) {
        if (!value.isString()) {
            return value;
        }
        String text = value.stringValue();
        JsonNode whole = parse(text);
        int open = text.indexOf("```");
        int close = text.lastIndexOf("```");
        if (!whole.isMissingNode() || close < open + 3) {
            return whole;
        }
        // With several blocks, what lies between the outermost fences is not JSON.
        int start = open;
        while (start < close && text.charAt(start) == '`') {
            start++;
        }
        while (close > start && text.charAt(close - 1) == '`') {
            close--;
        }
        return parse(OPENING_FENCE.matcher(text.substring(start, close)).replaceFirst(""));
    }

    private static JsonNode parse(String text) {
        return text.isBlank() ? MissingNode.getInstance() : Json.parseOrMissing(text);
    }
}
