package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/**
 * The value that an assertion expects (its answer key), read from a dataset's row. The same code reads it when a study
 * is checked and when it is graded, so a key that passed the check can be graded.
 */
final class ExpectedValue<T> {
    private static final Pattern LIST_OF_TEXTS = Pattern.compile("\\s*+\\[\\s*+[\"']");

    private record Cached<T>(List<JsonNode> fields, T value) {}

    private final List<String> fields;
    private final Function<JsonNode, T> reader;

    /** A scenario's trials come together and a constant has no fields, so one entry is cache enough. */
    private volatile @Nullable Cached<T> last;

    private ExpectedValue(List<String> fields, Function<JsonNode, T> reader) {
        this.fields = fields;
        this.reader = reader;
    }

    /** A key that {@code reader} makes from a row, throwing {@link UngradableValueException} when it cannot. */
    static <T> ExpectedValue<T> ofRow(
            Node node, Collection<String> fields, AssertionReader context, Function<JsonNode, T> reader) {
        var key = new ExpectedValue<T>(List.copyOf(fields), reader);
        if (fields.isEmpty() && node.present()) {
            key.note(Json.object(), problem -> node.problem(problem.what(), problem.fix()));
        } else if (node.present()) {
            String columns = (fields.size() == 1 ? ", column " : ", columns ")
                    + fields.stream().map(Text::quote).collect(Collectors.joining(" and "));
            context.eachScenario(scenario -> key.note(
                    scenario.row(),
                    problem -> node.rowProblem(
                            node.name() + problem.fix(),
                            "scenario " + Text.quote(scenario.id()) + columns + ": " + problem.what(),
                            problem.fix())));
        }
        return key;
    }

    /** The value of {@code kind}, filled in, cut down by {@code extractExpected}, and then read. */
    static <T> ExpectedValue<T> of(Node assertion, String kind, AssertionReader context, Function<JsonNode, T> reader) {
        return cut(assertion, kind, context, (row, value, cut) -> reader.apply(cut.apply(value)));
    }

    /** The same, but a list in the row is the accepted answers, each of which is cut down and read. Never empty. */
    static <T> ExpectedValue<List<T>> accepted(
            Node assertion, String kind, AssertionReader context, Function<JsonNode, T> reader) {
        JsonNode declared = assertion.get(kind).json();
        return cut(assertion, kind, context, (row, value, cut) -> {
            JsonNode list = listIn(row, declared, value);
            if (list.isArray() && (list.isEmpty() || list.valueStream().anyMatch(JsonNode::isNull))) {
                throw new UngradableValueException(
                        "the list of accepted answers " + (list.isEmpty() ? "is empty" : "holds null"),
                        "fill it in, or remove the row; for an answer that is itself a list, use json");
            }
            return (list.isArray() ? list.valueStream() : Stream.of(value))
                    .map(cut)
                    .map(reader)
                    .toList();
        });
    }

    /** The list that the row put into {@code value}, or a missing node. A table's cell can only spell one, as JSON or as Python does. */
    static JsonNode listIn(JsonNode row, JsonNode declared, JsonNode value) {
        boolean cell = value.isString()
                && LIST_OF_TEXTS.matcher(value.stringValue()).lookingAt()
                && row.valueStream().allMatch(JsonNode::isString);
        JsonNode list = cell ? spelledList(value.stringValue()) : value;
        return list.isArray() && declared.isString() && !declared.equals(value) ? list : MissingNode.getInstance();
    }

    /** What a text spells as JSON or as Python does, or a missing node. */
    static JsonNode spelledList(String cell) {
        try {
            return Json.MAPPER
                    .reader()
                    .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                    .readTree(cell);
        } catch (JacksonException noList) {
            return MissingNode.getInstance();
        }
    }

    /** Reads the filled-in {@code value}, to which, or to whose items, it applies {@code cut}. */
    private interface CutReader<T> {
        T read(JsonNode row, JsonNode value, UnaryOperator<JsonNode> cut);
    }

    private static <T> ExpectedValue<T> cut(Node assertion, String kind, AssertionReader context, CutReader<T> reader) {
        FieldTemplate template = context.template(assertion.get(kind));
        Node extract = assertion.get("extractExpected");
        if (!extract.present()) {
            return ofRow(
                    template.source(),
                    template.fields(),
                    context,
                    row -> reader.read(row, template.render(row), value -> value));
        }
        FieldTemplate pattern = context.template(extract);
        boolean ignoreCase = assertion.get("ignoreCase").flag(false);
        ExpectedValue<com.google.re2j.Pattern> compiled = UserRegexes.key(pattern, ignoreCase, context);
        if (pattern.fields().isEmpty() && !compiled.readable(Json.object())) {
            return new ExpectedValue<>(List.of(), row -> {
                throw new UngradableValueException("extractExpected is not a pattern", "mend it");
            });
        }
        List<String> fields = Stream.concat(template.fields().stream(), pattern.fields().stream())
                .toList();
        return ofRow(
                template.source(),
                fields,
                context,
                row -> reader.read(row, template.render(row), value -> {
                    String whole = OutputParser.text(value);
                    String part = UserRegexes.lastCapture(compiled.get(row), whole)
                            .orElseThrow(() -> new UngradableValueException(
                                    "extractExpected matches nothing in the answer key " + Text.quote(whole),
                                    "mend the pattern or the key"));
                    return StringNode.valueOf(part);
                }));
    }

    T get(JsonNode row) {
        List<JsonNode> values =
                fields.stream().map(field -> RowFields.find(row, field)).toList();
        Cached<T> cached = last;
        // Equal numbers may be written differently, as 1.1 and 1.10 are, so only text is taken as the same.
        if (cached == null
                || !values.stream().allMatch(JsonNode::isString)
                || !cached.fields().equals(values)) {
            cached = new Cached<>(values, reader.apply(row));
            last = cached;
        }
        return cached.value();
    }

    private boolean readable(JsonNode row) {
        return note(row, problem -> {});
    }

    private boolean note(JsonNode row, Consumer<UngradableValueException> problems) {
        try {
            get(row);
            return true;
        } catch (UngradableValueException problem) {
            problems.accept(problem);
            return false;
        }
    }
}
