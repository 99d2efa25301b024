package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.samskivert.mustache.Mustache;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.admission.RequestedEvidence;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes what people and programs read of an evaluation: its report, as JSON and as a page, and its coverage. */
final class EvaluationReportWriter {
    private static final int SHOWN_CHARACTERS = 10_000;

    /** The page links to each whole fact, so with many it shows less of each. */
    private static final int SHOWN_OF_ALL = 2_000_000;

    private record Report(
            int format,
            Decision decision,
            List<DecisionInputs.Source> sources,
            List<Obligation> obligations,
            List<RecordedFact> observations) {}

    private record Covered(String sourceId, boolean binding, List<String> leaves) {}

    private record Coverage(
            int format,
            boolean complete,
            List<Covered> sources,
            List<String> compared,
            List<String> unresolved,
            List<RequestedEvidence> needs,
            JsonNode plan) {}

    private final EvaluationWriter writer;
    private final List<DecisionInputs.Source> targets;
    private final ObligationGraph graph;
    private final Decision decision;

    EvaluationReportWriter(
            EvaluationWriter writer, List<DecisionInputs.Source> targets, ObligationGraph graph, Decision decision) {
        this.writer = writer;
        this.targets = targets;
        this.graph = graph;
        this.decision = decision;
    }

    void write(boolean complete, List<RequestedEvidence> needs, JsonNode plan) throws IOException {
        writer.writeJson(
                "report.json", new Report(ResultFolder.FORMAT, decision, targets, graph.obligations(), writer.facts()));
        writer.writeJson("coverage.json", coverage(complete, needs, plan));
        try (InputStream template =
                requireNonNull(EvaluationReportWriter.class.getResourceAsStream("report.mustache"))) {
            Object page = Json.MAPPER.treeToValue(writer.redacted(page()), Object.class);
            writer.writeText(
                    "report.html",
                    Mustache.compiler()
                            .emptyStringIsFalse(true)
                            .nullValue("")
                            .withFormatter(value -> Text.printable(String.valueOf(value)))
                            .compile(new String(template.readAllBytes(), UTF_8))
                            .execute(page));
        }
    }

    private Coverage coverage(boolean complete, List<RequestedEvidence> needs, JsonNode plan) {
        List<Covered> sources = targets.stream()
                .map(target -> new Covered(
                        target.id(),
                        target.binding(),
                        leaves(leaf -> graph.get(leaf.id()).sourceId().equals(target.id()))))
                .toList();
        return new Coverage(
                ResultFolder.FORMAT,
                complete,
                sources,
                leaves(leaf -> leaf.judgment() == Judgment.PASS || leaf.judgment() == Judgment.FAIL),
                leaves(leaf -> leaf.judgment() == Judgment.INDETERMINATE),
                needs,
                plan);
    }

    private List<String> leaves(Predicate<Assessment> wanted) {
        return decision.obligations().stream()
                .filter(each -> graph.get(each.id()).leaf() && wanted.test(each))
                .map(Assessment::id)
                .toList();
    }

    private ObjectNode page() {
        ObjectNode page = (ObjectNode) Json.of(decision);
        page.put("hasFindings", !decision.findings().isEmpty())
                .put("hasDiagnostics", !decision.diagnostics().isEmpty())
                .put("hasGroups", !decision.groups().isEmpty())
                .put("hasUngrouped", !decision.ungrouped().isEmpty());
        page.path("obligations").forEach(row -> {
            Obligation obligation = graph.get(row.path("id").asString());
            ((ObjectNode) row)
                    .put("source", obligation.sourceId())
                    .put("quote", requireNonNullElse(obligation.quote(), ""))
                    .put("expectation", requireNonNullElse(obligation.expectation(), ""))
                    .put(
                            "parts",
                            obligation.leaf()
                                    ? ""
                                    : obligation.kind() + ": " + String.join(", ", obligation.children()));
        });
        ArrayNode facts = page.putArray("facts");
        int shown = Math.max(
                200,
                Math.min(
                        SHOWN_CHARACTERS,
                        SHOWN_OF_ALL / Math.max(1, writer.facts().size())));
        for (RecordedFact fact : writer.facts()) {
            JsonNode content = writer.content(fact);
            ArrayNode parts = facts.addObject()
                    .put("screenshot", content.path(ProbeResult.SCREENSHOT).asString(""))
                    .put("request", Text.shorten(Json.pretty(fact.request()), shown))
                    .put("ref", fact.ref())
                    .put("channel", fact.channel())
                    .put("purpose", fact.purpose().toString())
                    .put("contentPath", fact.contentPath())
                    .put("changed", Text.shorten(String.join(", ", fact.voided()), SHOWN_CHARACTERS))
                    .put("conditions", Json.pretty(fact.conditions()))
                    .putArray("parts");
            content.forEachEntry((name, value) -> {
                if (!value.isNull() && !name.endsWith("Base64") && !(value.isContainer() && value.isEmpty())) {
                    parts.addObject().put("name", name).put("text", Text.shorten(Json.text(value), shown));
                }
            });
        }
        return page;
    }
}
