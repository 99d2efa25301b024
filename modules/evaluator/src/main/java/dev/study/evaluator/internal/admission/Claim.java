package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Text;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.rules.Obligation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a proposal says of one leaf.
 *
 * @param facts those that it cites
 * @param crashes those of them in which a process exited non-zero or was killed
 */
record Claim(Part at, Assessment assessment, List<Fact> facts, List<String> crashes) {
    static Claim read(Part item, Obligation leaf, Docket docket, Citations citations) {
        Judgment judgment = item.get("judgment").judgment();
        List<Part> evidence = item.get("evidence").items();
        List<Fact> facts = new ArrayList<>();
        List<String> crashes = new ArrayList<>();
        List<String> supports = new ArrayList<>();
        for (Part cited : evidence) {
            supports.add(cited.only("observationRef", "supports", "excerpt")
                    .get("supports")
                    .text());
            Fact fact = cited.get("observationRef").fact(docket).orElse(null);

            cited.get("excerpt")
                    .optional()
                    .filter(excerpt -> fact == null || !citations.holds(fact, excerpt))
                    .ifPresent(excerpt -> cited.get("excerpt")
                            .fault(
                                    Repair.EXCERPT,
                                    Text.quote(excerpt) + " does not occur in "
                                            + (fact == null ? "a delivery fact that is cited" : fact.ref())));
            if (fact != null) {
                facts.add(fact);
                if (citations.crashed(fact)) {
                    crashes.add(fact.ref());
                }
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
                && facts.stream().allMatch(Fact::onlyReads)) {
            item.get("evidence").fault("unsupported", onlyRead(leaf));
        }
        List<String> refs = facts.stream().map(Fact::ref).distinct().toList();
        return new Claim(
                item,
                new Assessment(leaf.id(), judgment, reasoning.orElse(String.join("; ", supports)), refs),
                facts,
                crashes);
    }

    static String onlyRead(Obligation obligation) {
        return Text.quote(obligation.id()) + " has mode execution, so reading files does not pass it";
    }

    /** The facts by which {@code preconditions} show that the environment was sound: none unless they are satisfied. */
    static List<String> soundness(Part preconditions, Docket docket) {
        if (!preconditions.present()) {
            return List.of();
        }
        preconditions
                .only("status", "reasoning", "evidenceIds")
                .get("reasoning")
                .text();
        List<String> refs = preconditions.get("evidenceIds").items().stream()
                .flatMap(ref -> ref.fact(docket).stream())
                .map(Fact::ref)
                .toList();
        return preconditions
                        .get("status")
                        .choice("unknown", "satisfied", "unsatisfied")
                        .equals("satisfied")
                ? refs
                : List.of();
    }
}
