package dev.study.core.internal.dataset;

import dev.study.core.internal.document.JsonErrorExplainer;
import dev.study.core.internal.document.StrictUtf8Reader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.node.ObjectNode;

/** Reads the objects of a JSON list, or objects that follow one another as in JSON Lines. */
final class JsonRowReader {
    private final StrictUtf8Reader text;
    private final JsonParser parser;

    private JsonRowReader(StrictUtf8Reader text, JsonParser parser) {
        this.text = text;
        this.parser = parser;
    }

    /** {@code listExpected} refuses a lone object, which is more likely a wrapper or a set of columns than a row. */
    static boolean read(DatasetFileReader.Source source, boolean listExpected, DatasetFileReader.Visitor visitor)
            throws IOException {
        try (StrictUtf8Reader text = source.open();
                JsonParser parser = Json.MAPPER
                        .reader()
                        .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .createParser(text)) {
            new JsonRowReader(text, parser).visit(listExpected, visitor);
            return true;
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void visit(boolean listExpected, DatasetFileReader.Visitor visitor) {
        boolean list = next() == JsonToken.START_ARRAY;
        JsonToken token = list ? next() : parser.currentToken();
        for (boolean first = true; token != null && token != JsonToken.END_ARRAY; first = false) {
            int start = parser.currentTokenLocation().getLineNr();
            ObjectNode row = row(start, listExpected);
            boolean mayBeAlone = first && listExpected && !list;
            if (mayBeAlone && next() == null) {
                throw new UnreadableFileException(
                        start,
                        "the file holds one object, not a list of rows",
                        "write [{...}, {...}], with one object for each row");
            }
            if (!row.isEmpty()) {
                visitor.row(start, row);
                if (visitor.done()) {
                    return;
                }
            }
            token = mayBeAlone ? parser.currentToken() : next();
        }
        if (list && next() != null) {
            throw new UnreadableFileException(
                    parser.currentTokenLocation().getLineNr(),
                    "more follows the list of rows",
                    "put all rows in one list");
        }
    }

    private @Nullable JsonToken next() {
        try {
            return parser.nextToken();
        } catch (JacksonIOException e) {
            throw e;
        } catch (JacksonException e) {
            throw JsonErrorExplainer.explain(e, parser.currentLocation().getLineNr());
        }
    }

    private ObjectNode row(int start, boolean manyLines) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new UnreadableFileException(
                    start, "a row must be a JSON object", "write each row like {\"question\": \"...\"}");
        }
        try {
            ObjectNode row = (ObjectNode) Json.tree(parser);
            if (Json.depth(row) > Json.MAX_DEPTH) {
                throw UnreadableFileException.tooDeep(start);
            }
            if (!row.isEmpty()) {
                text.endRow();
            }
            return row;
        } catch (JacksonIOException e) {
            throw e;
        } catch (JacksonException e) {
            // A line that is cut short shows only on the next one.
            throw JsonErrorExplainer.explain(
                    e, manyLines ? parser.currentLocation().getLineNr() : start);
        }
    }
}
