package dev.study.core.internal.dataset;

import dev.study.core.internal.document.JsonErrorExplainer;
import dev.study.core.internal.document.StrictTextReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.node.ObjectNode;

/** Reads the objects of a JSON list, or objects that follow one another as in JSON Lines. */
final class JsonRowReader {
    private final StrictTextReader text;
    private final JsonParser parser;

    private JsonRowReader(StrictTextReader text, JsonParser parser) {
        this.text = text;
        this.parser = parser;
    }

    /** Python writes these though JSON has none. Its NaN stands for a missing value, and Infinity becomes text. */
    private static final class PythonNumbers extends JsonParserDelegate {
        PythonNumbers(JsonParser parser) {
            super(parser);
        }

        @Override
        public JsonToken currentToken() {
            JsonToken token = super.currentToken();
            if (token != JsonToken.VALUE_NUMBER_FLOAT || !isNaN()) {
                return token;
            }
            return getString().equals("NaN") ? JsonToken.VALUE_NULL : JsonToken.VALUE_STRING;
        }
    }

    static boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        try (StrictTextReader text = file.open();
                JsonParser parser = new PythonNumbers(Json.MAPPER
                        .reader()
                        .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                        .createParser(text))) {
            var reader = new JsonRowReader(text, parser);
            Optional<String> pointer = file.options().get("rows").text();
            if (pointer.isPresent()) {
                reader.visitAt(pointer.get().startsWith("/") ? pointer.get() : "/" + pointer.get(), visitor);
            } else {
                reader.visit(DatasetFile.ending(file.name()).equals("json"), visitor);
            }
            return true;
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    /** Reads the list at a pointer, in each value of the file. */
    private void visitAt(String pointer, DatasetFileReader.Visitor visitor) {
        boolean found = false;
        for (JsonToken token = next(); token != null; token = next()) {
            text.endRow();
            if (token == JsonToken.START_ARRAY
                    && parser.streamReadContext()
                            .getParent()
                            .pathAsPointer()
                            .toString()
                            .equals(pointer)) {
                found = true;
                while (next() != JsonToken.END_ARRAY) {
                    int start = parser.currentTokenLocation().getLineNr();
                    ObjectNode row = row(start, true);
                    if (!row.isEmpty()) {
                        visitor.row(start, row);
                    }
                    if (visitor.done()) {
                        return;
                    }
                }
            }
        }
        if (!found) {
            throw new UnreadableFileException(
                    1,
                    "the file has no list at " + Text.quote(pointer),
                    "let rows name the list, as in /data/examples");
        }
    }

    /** {@code listExpected} refuses a lone object, which is more likely a wrapper or a set of columns than a row. */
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
                        "write [{...}, {...}], or say where the list is, as in dataset: {file: ..., rows: /examples}");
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
