package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import java.util.LinkedHashMap;
import java.util.Map;

/** {@code semantic}: a question that only a label can answer. */
record Semantic(Template question, Map<String, Template> context) implements Grader {
    static Semantic read(Node assertion, Assertions reader) {
        Map<String, Template> context = new LinkedHashMap<>();
        assertion
                .get("context")
                .members()
                .forEach((name, node) -> context.put(name, reader.template(node, "input", "output", "evidence")));
        return new Semantic(question(assertion.get("semantic"), reader).question(), context);
    }

    static Semantic question(Node question, Assertions reader) {
        reader.method("semantic");
        if (question.json().isString() && question.json().stringValue().isBlank()) {
            question.problem("the question is empty", "write what a labeller should decide");
        }
        return new Semantic(reader.template(question), Map.of());
    }

    @Override
    public Finding grade(Subject subject) {
        return Finding.unknown("no label answers " + Text.quote(question.text(subject.row())));
    }
}
