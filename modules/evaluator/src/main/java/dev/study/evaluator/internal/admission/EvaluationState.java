package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The requirements and evidence of an evaluation so far, against which an agent's answer is validated.
 *
 * @param obligations the caller's
 * @param grouped whether the caller declared groups, so that every leaf must be compared
 * @param checked what the declared checks found
 * @param contents gives a fact's content as it is stored
 */
public record EvaluationState(
        List<RequirementsDocument> targets,
        List<Obligation> obligations,
        boolean grouped,
        List<Assessment> checked,
        List<RecordedFact> facts,
        Function<RecordedFact, JsonNode> contents,
        List<RequestedEvidence> needs) {

    public Optional<RequirementsDocument> target(String id) {
        return targets.stream().filter(target -> target.id().equals(id)).findFirst();
    }

    public Optional<RecordedFact> fact(String ref) {
        return facts.stream().filter(fact -> fact.ref().equals(ref)).findFirst();
    }

    Optional<RequestedEvidence> need(String ref) {
        return needs.stream().filter(need -> need.ref().equals(ref)).findFirst();
    }

    /** Whether the declared checks fail the delivery, whatever anyone claims. */
    public boolean failedByChecks() {
        var graph = new ObligationGraph(obligations);
        return graph.verdict(
                        graph.fold(checked.stream().collect(Collectors.toMap(Assessment::id, Assessment::judgment))))
                == Judgment.FAIL;
    }
}
