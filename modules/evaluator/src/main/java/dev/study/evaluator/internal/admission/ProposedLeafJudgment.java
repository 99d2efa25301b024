package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A proposal's judgment of one leaf obligation, with its evidence.
 *
 * @param facts those that it cites
 * @param doubts for each of them whose failure may be the environment's, why
 */
record ProposedLeafJudgment(
        AgentAnswerJson at, Assessment assessment, List<RecordedFact> facts, Map<String, String> doubts) {
    static ProposedLeafJudgment read(
            AgentAnswerJson item, Obligation leaf, EvaluationState state, CitationChecker citations) {
        Judgment judgment = item.get("judgment").judgment();
        List<AgentAnswerJson> evidence = item.get("evidence").items();
        List<RecordedFact> facts = new ArrayList<>();
        Map<String, String> doubts = new LinkedHashMap<>();
        List<String> supports = new ArrayList<>();
        for (AgentAnswerJson cited : evidence) {
            supports.add(cited.only("observationRef", "supports", "excerpt")
                    .get("supports")
                    .text());
            RecordedFact fact = cited.get("observationRef").fact(state).orElse(null);

            cited.get("excerpt")
                    .optional()
                    .filter(excerpt -> fact == null || !citations.holds(fact, excerpt))
                    .ifPresent(excerpt -> cited.get("excerpt")
                            .fault(
                                    ProposalRepair.EXCERPT,
                                    Text.quote(excerpt) + " does not occur in "
                                            + (fact == null ? "a delivery fact that is cited" : fact.ref())));
            if (fact != null) {
                facts.add(fact);
                citations.doubt(fact).ifPresent(why -> doubts.put(fact.ref(), why));
            }
        }
        Optional<String> reasoning = item.get("reasoning").optional();
        if (judgment == Judgment.INDETERMINATE && reasoning.isEmpty()) {
            item.get("reasoning").fault("unsupported", "an indeterminate claim needs reasoning: say what is not known");
        } else if (judgment != Judgment.INDETERMINATE && evidence.isEmpty()) {
            item.get("evidence").fault("unsupported", "a " + judgment + " claim needs evidence");
        } else if (judgment == Judgment.PASS
                && leaf.execution()
                && facts.size() == evidence.size()
                && facts.stream().allMatch(RecordedFact::onlyReads)) {
            item.get("evidence").fault("unsupported", onlyRead(leaf));
        }
        List<String> refs = facts.stream().map(RecordedFact::ref).distinct().toList();
        return new ProposedLeafJudgment(
                item,
                new Assessment(leaf.id(), judgment, reasoning.orElse(String.join("; ", supports)), refs),
                facts,
                doubts);
    }

    static String onlyRead(Obligation obligation) {
        return Text.quote(obligation.id())
                + " has mode execution, so reading files does not pass it; if a program wrote"
                + " the file, also cite the process, http or browser fact of the action that made it do so";
    }

    /** The facts by which {@code preconditions} show that the environment was sound: none unless they are satisfied. */
    static List<String> soundness(AgentAnswerJson preconditions, EvaluationState state) {
        if (!preconditions.present()) {
            return List.of();
        }
        preconditions
                .only("status", "reasoning", "evidenceIds")
                .get("reasoning")
                .text();
        List<String> refs = preconditions.get("evidenceIds").items().stream()
                .flatMap(ref -> ref.fact(state).stream())
                .map(RecordedFact::ref)
                .toList();
        return preconditions
                        .get("status")
                        .choice("unknown", "satisfied", "unsatisfied")
                        .equals("satisfied")
                ? refs
                : List.of();
    }
}
