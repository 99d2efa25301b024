package dev.study.grading.internal.assertion;

import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** The options {@code extract} and {@code pointer}, which put a part of the output in its place, in that order. */
final class Selection {
    private Selection() {}

    static Grader around(Grader grader, Node assertion, Assertions context) {
        Grader pointed = assertion.has("pointer") ? pointer(grader, assertion.get("pointer")) : grader;
        return assertion.has("extract") ? extract(pointed, assertion, context) : pointed;
    }

    private static Grader extract(Grader grader, Node assertion, Assertions context) {
        var key = Patterns.key(
                context.template(assertion.get("extract")),
                assertion.get("ignoreCase").flag(false),
                context);
        return subject -> {
            var pattern = key.get(subject.row());
            return Patterns.lastCapture(pattern, subject.text())
                    .map(part -> grader.grade(subject.with(StringNode.valueOf(part), Subject.Form.EXTRACTED)))
                    .orElseGet(() -> Finding.of(
                            false,
                            "extract " + Text.quote(pattern.pattern()) + " matches nothing in "
                                    + Text.quote(subject.text())));
        };
    }

    private static Grader pointer(Grader grader, Node node) {
        String pointer = node.text("");
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            node.problem(Text.quote(pointer) + " is not a JSON pointer", "write it like /items/0/name");
            return grader;
        }
        return subject -> {
            JsonNode whole = subject.json();
            if (whole.isMissingNode()) {
                return JsonGraders.notJson(subject);
            }
            JsonNode part = whole.at(pointer);
            return part.isMissingNode()
                    ? Finding.of(false, "nothing is at " + pointer + " in " + JsonGraders.show(whole))
                    : grader.grade(subject.with(part, Subject.Form.SELECTED)).after("at " + pointer + ": ");
        };
    }
}
