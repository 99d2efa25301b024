package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The assertion {@code semantic}: a question that only a label can answer. */
record SemanticGrader(FieldTemplate question, Map<String, FieldTemplate> context) implements Grader {
    static SemanticGrader read(Node assertion, AssertionReader reader) {
        Map<String, FieldTemplate> context = new LinkedHashMap<>();
        assertion
                .get("context")
                .members()
                .forEach((name, node) -> context.put(name, reader.template(node, "input", "output", "evidence")));
        // Every labeller is shown what the answers mean.
        for (String answer : List.of("ifYes", "ifNo")) {
            if (assertion.get(answer).text().isPresent()
                    && context.put(answer, reader.template(assertion.get(answer))) != null) {
                assertion.get(answer).problem(answer + " is in the context too", "keep one of them");
            }
        }
        return new SemanticGrader(question(assertion.get("semantic"), reader).question(), context);
    }

    static SemanticGrader question(Node question, AssertionReader reader) {
        reader.asks(question);
        FieldTemplate template = reader.template(question);
        ExpectedValue.ofRow(question, template.fields(), reader, row -> {
            JsonNode asked = template.render(row);
            if (asked.isNull() || Json.text(asked).isBlank()) {
                throw new UngradableValueException("the question is empty", "write what a labeller should decide");
            }
            return asked;
        });
        return new SemanticGrader(template, Map.of());
    }

    @Override
    public Finding grade(GraderInput subject) {
        JsonNode input = subject.input();
        JsonNode asked = question.render(subject.row());
        return new Finding(
                Verdict.UNKNOWN,
                "no label answers " + Text.quote(Json.text(asked)),
                List.of(),
                null,
                new LabelQuestion(
                        asked, input, subject.answer(), shown(subject, input), Verdict.ACHIEVED, Verdict.UNSUCCESSFUL));
    }

    /** The row's own fields come first: a dataset's column named "output" is a reference answer, not the arm's. */
    private JsonNode shown(GraderInput subject, JsonNode input) {
        ObjectNode trial = Json.object().set("input", input).set("output", subject.answer());
        ArrayNode evidence = trial.putArray("evidence");
        subject.trial().evidence().stream()
                .filter(row -> subject.covers(row.goal()))
                .forEach(row -> evidence.addObject().put("event", row.event()).set("value", row.value()));
        ObjectNode shown = Json.object();
        context.forEach((name, template) -> {
            JsonNode value = template.render(field -> {
                JsonNode own = RowFields.find(subject.row(), field);
                return own.isMissingNode() ? RowFields.find(trial, field) : own;
            });
            shown.set(name, value.isMissingNode() ? null : value);
        });
        return shown;
    }
}
