package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.DecisionBuilder;
import dev.study.evaluator.internal.rules.EvaluationEnding;
import dev.study.evaluator.internal.rules.ObligationGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The leaf judgments that stand once the declared checks, the proposal and any counter-review are combined. A live
 * evaluation and its replay both end here.
 *
 * @param bars why the leaves may not cover the targets
 */
public record AcceptedJudgments(
        ObligationGraph graph,
        List<Assessment> leaves,
        List<Diagnostic> bars,
        EvaluationEnding ending,
        List<Diagnostic> diagnostics) {

    /** @param complete whether the caller says that the declared obligations cover the targets */
    public static AcceptedJudgments of(
            EvaluationState state, boolean complete, EvaluationEnding ending, JudgeAnswers answers) {
        var checks = new AcceptedJudgments(
                new ObligationGraph(state.obligations()),
                state.checked(),
                complete ? List.of() : List.of(DecisionBuilder.COVERAGE_UNKNOWN),
                ending,
                List.of());
        ValidatedProposal admitted = answers.admit(state).orElse(null);
        if (admitted == null || ending != EvaluationEnding.COMPLETED) {
            return checks;
        }
        if (!admitted.faults().isEmpty()) {
            return checks.ended(EvaluationEnding.UNADMITTED, asDiagnostics("not-admitted", admitted.faults()));
        }
        AcceptedJudgments judged = of(admitted);
        if (!answers.countered() || admitted.judgment() == Judgment.INDETERMINATE || state.failedByChecks()) {
            return judged;
        }
        if (answers.counterReview() == null) {
            return checks.ended(
                    EvaluationEnding.UNADMITTED,
                    List.of(new Diagnostic(
                            "counter-review",
                            "the " + admitted.judgment() + " got no counter-review, so it does not stand")));
        }
        CounterReview counter = CounterReview.read(answers.counterReview(), state);
        if (!counter.faults().isEmpty()) {
            return checks.ended(EvaluationEnding.UNADMITTED, asDiagnostics("counter-review", counter.faults()));
        }
        if (counter.upholds()) {
            return judged;
        }
        List<Diagnostic> why = new ArrayList<>(List.of(new Diagnostic(
                "counter-review", "the " + admitted.judgment() + " was not upheld: " + counter.reasoning())));
        why.addAll(asDiagnostics("counter-review", counter.diagnostics()));
        ValidatedProposal offered = counter.offered();
        return offered != null && offered.judgment() == Judgment.FAIL
                ? of(offered).ended(EvaluationEnding.COMPLETED, why)
                : judged.ended(EvaluationEnding.CONTESTED, why);
    }

    private static AcceptedJudgments of(ValidatedProposal admitted) {
        return new AcceptedJudgments(
                admitted.graph(), admitted.leaves(), admitted.bars(), EvaluationEnding.COMPLETED, admitted.notes());
    }

    private AcceptedJudgments ended(EvaluationEnding other, List<Diagnostic> why) {
        return new AcceptedJudgments(
                graph,
                leaves,
                bars,
                other,
                Stream.concat(diagnostics.stream(), why.stream()).toList());
    }

    public static List<Diagnostic> asDiagnostics(String code, List<Fault> faults) {
        return faults.stream()
                .limit(100)
                .map(fault -> new Diagnostic(code, fault.toString()))
                .toList();
    }
}
