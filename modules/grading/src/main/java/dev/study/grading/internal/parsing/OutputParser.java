package dev.study.grading.internal.parsing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads an output as text or as JSON. */
public final class OutputParser {
    /** With several blocks, what lies between the outermost fences is not JSON. */
    private static final Pattern FENCED = Pattern.compile(
            "(?s)`{3,}+(?:[ \\t]*+(?!(?:true|false|null)\\s*+```)[A-Za-z][\\w+-]*+[ \\t]*+(?=[\\r\\n{\\[]))?+(.*[^`])```");

    /** A tree takes up to a hundred times the memory of its text. */
    private static final int MOST_VALUES = 1_000_000;

    /** Java sorts a run of accents, and widens text for each letter such as ß, in quadratic time. */
    private static final int PIECE = 256;

    private OutputParser() {}

    /** Trimmed, and the same however line ends and accents were saved. */
    public static String text(JsonNode value) {
        return normalized(trimmed(Json.text(value)));
    }

    /** Without outer spaces of any kind. {@link String#strip} leaves those that do not break. */
    public static String trimmed(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    public static String normalized(String text) {
        String lines = text.replace("\r\n", "\n");
        if (lines.getBytes(UTF_8).length == lines.length()) {
            return lines; // ASCII has no accents, and this tells it many times faster than the walk below.
        }
        List<String> pieces = new ArrayList<>();
        int start = 0;
        int accents = 0;
        for (int at = 0; at < lines.length(); ) {
            int point = lines.codePointAt(at);
            at += Character.charCount(point);
            accents = isAccent(point) ? accents + 1 : 0;
            if (accents == PIECE || at == lines.length()) {
                pieces.add(Normalizer.normalize(lines.substring(start, at), Normalizer.Form.NFC));
                start = at;
                accents = 0;
            }
        }
        return pieces.size() == 1 ? pieces.get(0) : String.join("", pieces);
    }

    private static boolean isAccent(int point) {
        return point >= 0x300
                && (Character.getType(point) == Character.NON_SPACING_MARK
                        || Character.getType(point) == Character.COMBINING_SPACING_MARK);
    }

    /** The same for texts that differ only in letter case. */
    public static String folded(String text) {
        List<String> pieces = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end) {
            end = Math.min(text.length(), start + PIECE);
            if (end < text.length() && Character.isLowSurrogate(text.charAt(end))) {
                end++;
            }
            pieces.add(text.substring(start, end).toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT));
        }
        return String.join("", pieces);
    }

    /** The JSON that the output is; else a missing node. */
    public static JsonNode bareJson(JsonNode value) {
        return value.isString() ? parse(value.stringValue()) : value;
    }

    /** The JSON that the output is, or that its one fenced block is; else a missing node. */
    public static JsonNode json(JsonNode value) {
        JsonNode whole = bareJson(value);
        Matcher fenced = FENCED.matcher(whole.isMissingNode() ? value.asString("") : "");
        return fenced.find() ? parse(fenced.group(1)) : whole;
    }

    private static JsonNode parse(String text) {
        return text.isBlank() || (text.length() > MOST_VALUES && !scans(text))
                ? MissingNode.getInstance()
                : Json.parseOrMissing(text);
    }

    private static boolean scans(String text) {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            return skipsValue(parser) && parser.nextToken() == null;
        } catch (JacksonException notJson) {
            return false;
        }
    }

    /** Whether a whole value follows. Throws {@link UngradableValueException} if it is too large to build. */
    static boolean skipsValue(JsonParser parser) {
        long values = 0;
        try {
            do {
                JsonToken token = parser.nextToken();
                values += token != null && token.isStructEnd() ? 0 : 1;
            } while (!parser.streamReadContext().inRoot());
        } catch (JacksonException notJson) {
            return false;
        }
        if (values > MOST_VALUES) {
            throw new UngradableValueException(
                    "the JSON has more than the limit of 1,000,000 keys and values", "read it with a command grader");
        }
        return true;
    }
}
