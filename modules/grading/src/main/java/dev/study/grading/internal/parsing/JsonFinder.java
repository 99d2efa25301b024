package dev.study.grading.internal.parsing;

import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** Finds the mappings and lists in prose. Their strings may hold raw line breaks and stray backslashes. */
public final class JsonFinder {
    private static final ObjectReader LENIENT = Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .with(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER);
    private static final Pattern OPENING =
            Pattern.compile("(```\\w{0,9}+\\s*+)?(\\{(?=\\s*+[\"}])|\\[(?=\\s*+(?:[-\\d\"{\\[\\]]|true|false|null)))");
    private static final int MOST_OPENINGS = 1_000;

    private JsonFinder() {}

    /** The outermost values, in order. Those that open a fenced block, if there are any, are the only ones. */
    public static List<JsonNode> all(String text) {
        List<JsonNode> fenced = new ArrayList<>();
        List<JsonNode> loose = new ArrayList<>();
        Matcher opening = OPENING.matcher(text);
        for (int at = 0, tries = 0; at < text.length() && opening.find(at); tries++) {
            if (tries == MOST_OPENINGS) {
                throw new UngradableValueException(
                        "the output has more than 1,000 pieces of JSON", "pick one out with extract");
            }
            int start = opening.start(2);
            try (JsonParser scan = parser(text, start);
                    JsonParser value = parser(text, start)) {
                boolean whole = OutputParser.skipsValue(scan);
                at = start + Math.max(1, (int) scan.currentLocation().getCharOffset());
                // What lies within a broken value is no value of its own.
                at = whole ? at : Math.max(at - 1, afterClosing(text, start));
                if (whole && value.nextToken() != null) {
                    (opening.group(1) == null ? loose : fenced).add(Json.tree(value));
                }
            } catch (JacksonException | IOException numberOutOfRange) {
                at = Math.max(at, start + 1);
            }
        }
        return fenced.isEmpty() ? loose : fenced;
    }

    private static JsonParser parser(String text, int start) throws IOException {
        var rest = new StringReader(text);
        rest.skip(start);
        return LENIENT.createParser(rest);
    }

    /** Where the bracket at {@code start} has closed; just after it when it never does. */
    static int afterClosing(String text, int start) {
        char open = text.charAt(start);
        char close = open == '{' ? '}' : ']';
        for (int at = start, depth = 0; at < text.length(); at++) {
            depth += text.charAt(at) == open ? 1 : text.charAt(at) == close ? -1 : 0;
            if (depth == 0) {
                return at + 1;
            }
        }
        return start + 1;
    }
}
