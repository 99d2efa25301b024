package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The assertions {@code equals}, {@code contains} and {@code regex}. */
final class TextGraders {
    private TextGraders() {}

    static Grader equal(Node assertion, AssertionReader context) {
        UnaryOperator<String> fold = folding(assertion);
        ExpectedValue<List<JsonNode>> key = ExpectedValue.accepted(assertion, "equals", context, value -> value);
        var template = new FieldTemplate(assertion.get("equals"));
        return subject -> {
            String got = subject.text();
            List<JsonNode> accepted = new ArrayList<>(key.get(subject.row()));
            String wanted = anyOf(accepted.stream().map(OutputParser::text).toList());
            JsonNode whole = template.render(subject.row());
            JsonNode list =
                    ExpectedValue.listIn(subject.row(), template.source().json(), whole);
            if (list.isArray() && (got.startsWith("[") || subject.json().isArray())) {
                accepted.addAll(List.of(list, whole));
                wanted = JsonGraders.show(list);
            }
            String folded = fold.apply(got);
            // The spacing and the order of members in a mapping are not part of its value.
            boolean same = accepted.stream()
                    .anyMatch(expected -> folded.equals(fold.apply(OutputParser.text(expected)))
                            || (expected.isContainer() && ExpectedJson.same(subject.json(), expected)));
            return Finding.of(same, "expected " + wanted + ", got " + Text.quote(got));
        };
    }

    static Grader contains(Node assertion, AssertionReader context) {
        UnaryOperator<String> fold = folding(assertion);
        refuseBlankFields(new FieldTemplate(assertion.get("contains")), context);
        ExpectedValue<List<String>> key =
                ExpectedValue.accepted(assertion, "contains", context, value -> soughtText("contains", value));
        return subject -> {
            List<String> accepted = key.get(subject.row());
            String got = subject.text();
            String folded = fold.apply(got);
            return accepted.stream()
                    .filter(wanted -> folded.contains(fold.apply(wanted)))
                    .findFirst()
                    .map(wanted -> Finding.of(true, Text.quote(wanted) + " is in " + Text.quote(got)))
                    .orElseGet(() -> Finding.of(false, anyOf(accepted) + " is not in " + Text.quote(got)));
        };
    }

    private static String anyOf(List<String> accepted) {
        return accepted.stream().limit(5).map(Text::quote).collect(Collectors.joining(" or "))
                + (accepted.size() > 5 ? " or " + (accepted.size() - 5) + " more" : "");
    }

    static Grader regex(Node assertion, AssertionReader context) {
        boolean ignoreCase = assertion.get("ignoreCase").flag(false);
        FieldTemplate template = context.template(assertion.get("regex"));
        var key = ExpectedValue.ofRow(template.source(), template.fields(), context, row -> {
            var pattern = UserRegexes.compile(UserRegexes.fill(template, row), ignoreCase);
            if (UserRegexes.matchesEverything(pattern)) {
                throw new UngradableValueException(
                        "any output would match the pattern " + Text.quote(pattern.pattern()),
                        "make it ask for something, with + in place of * or with ^ and $");
            }
            return pattern;
        });
        refuseBlankFields(template, context);
        return subject -> {
            var pattern = key.get(subject.row());
            String got = subject.text();
            boolean found = pattern.matcher(got).find();
            return Finding.of(
                    found,
                    Text.quote(pattern.pattern()) + (found ? " matches " : " does not match ") + Text.quote(got));
        };
    }

    /** Text to look for, which cannot be empty. */
    static ExpectedValue<String> sought(Node assertion, String kind, AssertionReader context) {
        refuseBlankFields(new FieldTemplate(assertion.get(kind)), context);
        return ExpectedValue.of(assertion, kind, context, value -> soughtText(kind, value));
    }

    private static String soughtText(String kind, JsonNode value) {
        if (value.isContainer()) {
            throw new UngradableValueException(
                    kind + " looks for one text, not " + JsonGraders.show(value),
                    "for several, put one assertion each under all: [...] or any: [...]");
        }
        // A key that is only a no-break space asks for that character.
        String text = OutputParser.text(value).isEmpty() ? Json.text(value).strip() : OutputParser.text(value);
        if (text.isEmpty()) {
            throw new UngradableValueException(
                    "the answer key is empty, so any output would match", "fill it in, or remove the row");
        }
        return text;
    }

    /** With an empty answer, "Answer: {{answer}}" would be found in every output that has the label. */
    private static void refuseBlankFields(FieldTemplate template, AssertionReader context) {
        if (template.fields().isEmpty()) {
            return;
        }
        context.eachScenario(scenario -> {
            JsonNode row = scenario.row();
            if (template.fields().stream()
                            .allMatch(field ->
                                    Json.text(RowFields.find(row, field)).isBlank())
                    && !template.text(row).isBlank()) {
                template.source()
                        .rowProblem(
                                "blank",
                                "scenario " + Text.quote(scenario.id()) + ": " + String.join(", ", template.fields())
                                        + " is empty, so any answer would match",
                                "fill it in, or remove the row");
            }
        });
    }

    static UnaryOperator<String> folding(Node assertion) {
        return assertion.get("ignoreCase").flag(false) ? OutputParser::folded : UnaryOperator.identity();
    }
}
