package dev.study.interchange.internal.logs;

import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Reads one value of a log into a tree, within an allowance of memory and without the members that nobody needs. */
final class BoundedJsonReader {
    private static final int MOST = 128 << 20;

    /** While a text is read, it takes four bytes for each character. */
    private static final int LONGEST_TEXT = 32 << 20;

    private static final int BYTES_PER_VALUE = 64;

    /** Python writes a bare NaN. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Json.MAX_DEPTH)
                    .maxStringLength(LONGEST_TEXT)
                    .build())
            .build();

    private final JsonParser parser;
    private final Set<String> skipped;
    private long room = MOST;

    private BoundedJsonReader(JsonParser parser, Set<String> skipped) {
        this.parser = parser;
        this.skipped = skipped;
    }

    static JsonParser open(InputStream in) {
        return FACTORY.createParser(ObjectReadContext.empty(), in);
    }

    /** The value at the current token. {@code skipped} are paths such as {@code /events/input}, blind to lists. */
    static JsonNode read(JsonParser parser, Set<String> skipped) throws IOException {
        return new BoundedJsonReader(parser, skipped).value("");
    }

    private JsonNode value(@Nullable String path) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == null) {
            throw new IOException("it is empty");
        }
        try {
            spend(token.isScalarValue() ? parser.getStringLength() : 0);
        } catch (StreamConstraintsException e) {
            throw new IOException("a text in it is longer than the limit of 32 MiB", e);
        }
        if (token == JsonToken.START_ARRAY) {
            ArrayNode items = Json.array();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(path));
            }
            return items;
        }
        if (token == JsonToken.START_OBJECT) {
            return members(path);
        }
        return token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()
                ? StringNode.valueOf(parser.getString())
                : Json.tree(parser);
    }

    /** {@code path} is null where nothing below is skipped. */
    private JsonNode members(@Nullable String path) throws IOException {
        ObjectNode members = Json.object();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            String below = path == null ? null : path + "/" + name;
            if (below != null && skipped.contains(below)) {
                parser.skipChildren();
            } else {
                spend(name.length());
                boolean leadsOn = below != null && skipped.stream().anyMatch(skip -> skip.startsWith(below));
                members.set(name, value(leadsOn ? below : null));
            }
        }
        return members;
    }

    private void spend(int characters) throws IOException {
        room -= BYTES_PER_VALUE + (long) characters;
        if (room < 0) {
            throw new IOException("a sample or the header holds more than the limit of 128 MiB");
        }
    }
}
