package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.RowFields;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The built-in measures, and the assertion {@code class}. */
final class MeasureGraders {
    private static final int LONGEST_TEXT = 1_000_000;
    private static final int LONGEST_CLASS = 200;
    private static final String CLOSING = ".,;:!?…。．，、；：！？؟। ";
    private static final List<String> OF_TEXT = List.of("extract", "extractExpected", "pointer");

    private MeasureGraders() {}

    static GraderKindRegistry addTo(GraderKindRegistry kinds) {
        return kinds.with(overlap("f1", best(TextOverlap::f1)))
                .with(overlap("rouge1", best((output, reference) -> TextOverlap.rouge(1, output, reference))))
                .with(overlap("rouge2", best((output, reference) -> TextOverlap.rouge(2, output, reference))))
                .with(overlap("rougeL", best(TextOverlap::rougeL)))
                .with(overlap("chrf", best(TextOverlap::chrf)))
                .with(overlap("bleu", TextOverlap::bleu))
                .with(SimilarityGrader.KIND)
                .with(retrieval("recall"))
                .with(retrieval("precision"))
                .with(new GraderKind("class", OF_TEXT, MeasureGraders::classification));
    }

    private static ToDoubleBiFunction<String, List<String>> best(ToDoubleBiFunction<String, String> measure) {
        return (output, references) -> references.stream()
                .mapToDouble(reference -> measure.applyAsDouble(output, reference))
                .max()
                .orElseThrow();
    }

    private static GraderKind overlap(String name, ToDoubleBiFunction<String, List<String>> measure) {
        return new GraderKind(name, OF_TEXT, (assertion, context) -> {
            context.measure();
            ExpectedValue<List<String>> key =
                    ExpectedValue.accepted(assertion, name, context, MeasureGraders::reference);
            return subject -> {
                List<String> references = key.get(subject.row());
                String output = subject.text();
                if (output.length() > LONGEST_TEXT) {
                    return Finding.unknown("the output is past the limit of 1,000,000 characters for " + name);
                }
                return subject.rule()
                        .judgeShare(
                                measure.applyAsDouble(output, references),
                                name + " of " + Text.quote(output) + " against "
                                        + Text.quote(String.join(" | ", references)));
            };
        });
    }

    /** One text of an answer key. */
    static String reference(JsonNode value) {
        if (value.isContainer()) {
            throw new UngradableValueException(
                    "the answer key must be a text, not " + JsonGraders.show(value),
                    "name the field that holds the text");
        }
        String text = value.isNull() ? "" : OutputParser.text(value);
        if (text.isEmpty() || text.length() > LONGEST_TEXT) {
            throw new UngradableValueException(
                    "the answer key is " + (text.isEmpty() ? "empty" : "past the limit of 1,000,000 characters"),
                    "mend it, or remove the row");
        }
        return text;
    }

    /** What was found is the values of an evidence event, or else the list that the output is. */
    private static GraderKind retrieval(String name) {
        return new GraderKind(name, List.of("event", "field", "extract", "pointer"), (assertion, context) -> {
            context.measure();
            ExpectedValue<Set<String>> key = ExpectedValue.of(assertion, name, context, MeasureGraders::relevant);
            ExpectedValue<String> event =
                    assertion.has("event") ? TraceGraders.name(assertion.get("event"), context) : null;
            String field = assertion.get("field").text("");
            if (event != null) {
                context.method("trace");
            }
            return subject -> {
                List<JsonNode> values = new ArrayList<>();
                List<String> rows = new ArrayList<>();
                if (event != null) {
                    for (int index : TraceGraders.rows(subject, event.get(subject.row()))) {
                        items(subject.trial().evidence().get(index).value()).forEach(values::add);
                        rows.add(subject.reference("evidence", index));
                    }
                } else if (subject.json().isArray()) {
                    subject.json().forEach(values::add);
                } else {
                    return Finding.unknown("the output is no JSON list, and " + name + " names no evidence event");
                }
                values.replaceAll(value -> field.isEmpty() ? value : RowFields.find(value, field));
                if (values.stream().anyMatch(value -> value.isMissingNode() || value.isContainer())) {
                    return Finding.unknown(
                            "a value that was found is no single id or text; name its part, as in field: id");
                }
                Set<String> wanted = key.get(subject.row());
                Set<String> found = values.stream().map(OutputParser::text).collect(Collectors.toSet());
                long hits = found.stream().filter(wanted::contains).count();
                double of = name.equals("recall") ? wanted.size() : Math.max(1, found.size());
                return subject.rule()
                        .judgeShare(
                                hits / of,
                                hits + " of the " + wanted.size() + " wanted, among " + found.size() + " found")
                        .citing(rows);
            };
        });
    }

    private static Set<String> relevant(JsonNode value) {
        JsonNode spelled = value.isString() ? ExpectedValue.spelledList(value.stringValue()) : value;
        // Splitting would be a guess, since an id or a passage may itself hold a comma.
        if (value.isString() && !spelled.isArray() && value.stringValue().matches("(?s)\\s*+\\[.*|.*[,;].*")) {
            throw new UngradableValueException(
                    Text.quote(value.stringValue()) + " could be one id or several",
                    "write a list, even of one: [\"doc1\", \"doc2\"], or in a CSV file \"['doc1', 'doc2']\"");
        }
        Set<String> wanted = items(spelled.isArray() ? spelled : value)
                .map(MeasureGraders::reference)
                .collect(Collectors.toSet());
        if (wanted.isEmpty()) {
            throw new UngradableValueException(
                    "the list of what should be found is empty", "fill it in, or remove the row");
        }
        return wanted;
    }

    private static Stream<JsonNode> items(JsonNode value) {
        return value.isArray() ? value.valueStream() : Stream.of(value);
    }

    private static Grader classification(Node assertion, AssertionReader context) {
        ExpectedValue<String> key = ExpectedValue.of(assertion, "class", context, value -> className(reference(value)));
        context.classifies(assertion, key::get);
        return subject -> {
            String expected = key.get(subject.row());
            String given = className(subject.text());
            boolean right = given.equals(expected);
            return Finding.of(
                            right, "expected the class " + Text.quote(expected) + ", got " + Text.quote(subject.text()))
                    .naming(right ? given : Text.shorten(given, LONGEST_CLASS));
        };
    }

    private static String className(String text) {
        int end = text.length();
        while (end > 1 && CLOSING.indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return OutputParser.folded(text.substring(0, end)).toLowerCase(Locale.ROOT);
    }
}
