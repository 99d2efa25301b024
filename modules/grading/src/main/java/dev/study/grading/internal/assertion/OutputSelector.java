package dev.study.grading.internal.assertion;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Applies the options {@code extract} and {@code pointer}, in that order, so that an assertion grades a part of the
 * output.
 */
final class OutputSelector {
    /** A think block can leak a secret or break a format, and these are the kinds that look for such things. */
    private static final List<String> READ_THINKING = List.of("not", "regex", "schema", "command");

    private OutputSelector() {}

    static Grader around(Grader grader, Node assertion, AssertionReader context) {
        boolean strict = assertion.get("strict").flag(false) || assertion.has("schema");
        Grader pointed = assertion.has("pointer") ? pointer(grader, assertion.get("pointer"), strict) : grader;
        Grader selected = assertion.has("extract") ? extract(pointed, assertion, context) : pointed;
        return READ_THINKING.stream().anyMatch(assertion::has)
                ? subject -> selected.grade(subject.verbatim())
                : selected;
    }

    private static Grader extract(Grader grader, Node assertion, AssertionReader context) {
        var key = UserRegexes.key(
                context.template(assertion.get("extract")),
                assertion.get("ignoreCase").flag(false),
                context);
        return subject -> {
            var pattern = key.get(subject.row());
            return UserRegexes.lastCapture(pattern, subject.text())
                    .map(part -> grader.grade(subject.with(StringNode.valueOf(part), GraderInput.Form.EXTRACTED)))
                    .orElseGet(() -> Finding.of(
                            false,
                            "extract " + Text.quote(pattern.pattern()) + " matches nothing in "
                                    + Text.quote(subject.text())));
        };
    }

    private static Grader pointer(Grader grader, Node node, boolean strict) {
        String pointer = node.text("");
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            node.problem(Text.quote(pointer) + " is not a JSON pointer", "write it like /items/0/name");
            return grader;
        }
        return subject ->
                JsonGraders.ofEach(subject, strict, whole -> !whole.at(pointer).isMissingNode(), whole -> {
                    JsonNode part = whole.at(pointer);
                    return part.isMissingNode()
                            ? Finding.of(false, "nothing is at " + pointer + " in " + JsonGraders.show(whole))
                            : grader.grade(subject.with(part, GraderInput.Form.SELECTED))
                                    .after("at " + pointer + ": ");
                });
    }
}
