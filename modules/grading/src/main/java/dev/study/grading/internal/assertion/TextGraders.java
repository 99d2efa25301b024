package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.Fields;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.grading.internal.reading.Outputs;
import dev.study.grading.internal.reading.Unreadable;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** {@code equals}, {@code contains} and {@code regex}. */
final class TextGraders {
    private TextGraders() {}

    static Grader equal(Node assertion, Assertions context) {
        UnaryOperator<String> fold = folding(assertion);
        Key<JsonNode> key = Key.of(assertion, "equals", context, value -> value);
        return subject -> {
            JsonNode expected = key.get(subject.row());
            String wanted = Outputs.text(expected);
            String got = subject.text();
            // The spacing and the order of members in a mapping are not part of its value.
            boolean same = fold.apply(got).equals(fold.apply(wanted))
                    || (expected.isContainer() && JsonKey.same(subject.json(), expected));
            return Finding.of(same, "expected " + Text.quote(wanted) + ", got " + Text.quote(got));
        };
    }

    static Grader contains(Node assertion, Assertions context) {
        UnaryOperator<String> fold = folding(assertion);
        Key<String> key = sought(assertion, "contains", context);
        return subject -> {
            String wanted = key.get(subject.row());
            String got = subject.text();
            boolean found = fold.apply(got).contains(fold.apply(wanted));
            return Finding.of(found, Text.quote(wanted) + (found ? " is in " : " is not in ") + Text.quote(got));
        };
    }

    static Grader regex(Node assertion, Assertions context) {
        boolean ignoreCase = assertion.get("ignoreCase").flag(false);
        Template template = context.template(assertion.get("regex"));
        var key = Key.ofRow(template.source(), template.fields(), context, row -> {
            var pattern = Patterns.compile(Patterns.fill(template, row), ignoreCase);
            if (Patterns.matchesEverything(pattern)) {
                throw new Unreadable(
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
    static Key<String> sought(Node assertion, String kind, Assertions context) {
        refuseBlankFields(new Template(assertion.get(kind)), context);
        return Key.of(assertion, kind, context, value -> {
            if (value.isContainer()) {
                throw new Unreadable(
                        kind + " looks for one text, not " + JsonGraders.show(value),
                        "for several, put one assertion each under all: [...] or any: [...]");
            }
            // A key that is only a no-break space asks for that character.
            String text = Outputs.text(value).isEmpty() ? Json.text(value).strip() : Outputs.text(value);
            if (text.isEmpty()) {
                throw new Unreadable(
                        "the answer key is empty, so any output would match", "fill it in, or remove the row");
            }
            return text;
        });
    }

    /** With an empty answer, "Answer: {{answer}}" would be found in every output that has the label. */
    private static void refuseBlankFields(Template template, Assertions context) {
        if (template.fields().isEmpty()) {
            return;
        }
        context.eachScenario(scenario -> {
            JsonNode row = scenario.row();
            if (template.fields().stream()
                            .allMatch(
                                    field -> Json.text(Fields.find(row, field)).isBlank())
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
        return assertion.get("ignoreCase").flag(false) ? Outputs::folded : UnaryOperator.identity();
    }
}
