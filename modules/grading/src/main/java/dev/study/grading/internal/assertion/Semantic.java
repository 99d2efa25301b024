package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.Fields;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.grading.Verdict;
import dev.study.grading.internal.reading.Unreadable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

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
        reader.asks(question);
        Template template = reader.template(question);
        Key.ofRow(question, template.fields(), reader, row -> {
            JsonNode asked = template.render(row);
            if (asked.isNull() || Json.text(asked).isBlank()) {
                throw new Unreadable("the question is empty", "write what a labeller should decide");
            }
            return asked;
        });
        return new Semantic(template, Map.of());
    }

    @Override
    public Finding grade(Subject subject) {
        JsonNode input = subject.trial().scenario().goals().stream()
                .filter(goal -> goal.id().equals(subject.goal().goal()))
                .findFirst()
                .orElseThrow()
                .input();
        JsonNode asked = question.render(subject.row());
        return new Finding(
                Verdict.UNKNOWN,
                "no label answers " + Text.quote(Json.text(asked)),
                List.of(),
                null,
                new OpenQuestion(
                        asked, input, subject.output(), shown(subject, input), Verdict.ACHIEVED, Verdict.UNSUCCESSFUL));
    }

    /** The row's own fields come first: a dataset's column named "output" is a reference answer, not the arm's. */
    private JsonNode shown(Subject subject, JsonNode input) {
        ObjectNode trial = Json.object().set("input", input).set("output", subject.output());
        ArrayNode evidence = trial.putArray("evidence");
        subject.trial().evidence().stream()
                .filter(row -> subject.covers(row.goal()))
                .forEach(row -> evidence.addObject().put("event", row.event()).set("value", row.value()));
        ObjectNode shown = Json.object();
        context.forEach((name, template) -> {
            JsonNode value = template.render(field -> {
                JsonNode own = Fields.find(subject.row(), field);
                return own.isMissingNode() ? Fields.find(trial, field) : own;
            });
            shown.set(name, value.isMissingNode() ? null : value);
        });
        return shown;
    }
}
