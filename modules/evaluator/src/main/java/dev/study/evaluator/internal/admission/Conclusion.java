package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Ending;
import dev.study.evaluator.internal.rules.Graph;
import dev.study.evaluator.internal.rules.Ruling;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What stands once the answers have been through admission. A live evaluation and its replay both end here.
 *
 * @param bars why the leaves may not cover the targets
 */
public record Conclusion(
        Graph graph, List<Assessment> leaves, List<Diagnostic> bars, Ending ending, List<Diagnostic> diagnostics) {

    /** @param complete whether the caller says that the declared obligations cover the targets */
    public static Conclusion of(Docket docket, boolean complete, Ending ending, Answers answers) {
        var checks = new Conclusion(
                new Graph(docket.obligations()),
                docket.checked(),
                complete ? List.of() : List.of(Ruling.COVERAGE_UNKNOWN),
                ending,
                List.of());
        Admitted admitted = answers.admit(docket).orElse(null);
        if (admitted == null || ending != Ending.COMPLETED) {
            return checks;
        }
        if (!admitted.faults().isEmpty()) {
            return checks.ended(Ending.UNADMITTED, worded("not-admitted", admitted.faults()));
        }
        Conclusion judged = of(admitted);
        if (!answers.countered() || admitted.judgment() == Judgment.INDETERMINATE || docket.failedByChecks()) {
            return judged;
        }
        if (answers.counterReview() == null) {
            return checks.ended(
                    Ending.UNADMITTED,
                    List.of(new Diagnostic(
                            "counter-review",
                            "the " + admitted.judgment() + " got no counter-review, so it does not stand")));
        }
        CounterReview counter = CounterReview.read(answers.counterReview(), docket);
        if (!counter.faults().isEmpty()) {
            return checks.ended(Ending.UNADMITTED, worded("counter-review", counter.faults()));
        }
        if (counter.upholds()) {
            return judged;
        }
        List<Diagnostic> why = new ArrayList<>(List.of(new Diagnostic(
                "counter-review", "the " + admitted.judgment() + " was not upheld: " + counter.reasoning())));
        why.addAll(worded("counter-review", counter.diagnostics()));
        Admitted offered = counter.offered();
        return offered != null && offered.judgment() == Judgment.FAIL
                ? of(offered).ended(Ending.COMPLETED, why)
                : judged.ended(Ending.CONTESTED, why);
    }

    private static Conclusion of(Admitted admitted) {
        return new Conclusion(admitted.graph(), admitted.leaves(), admitted.bars(), Ending.COMPLETED, admitted.notes());
    }

    private Conclusion ended(Ending other, List<Diagnostic> why) {
        return new Conclusion(
                graph,
                leaves,
                bars,
                other,
                Stream.concat(diagnostics.stream(), why.stream()).toList());
    }

    public static List<Diagnostic> worded(String code, List<Fault> faults) {
        return faults.stream()
                .limit(100)
                .map(fault -> new Diagnostic(code, fault.toString()))
                .toList();
    }
}
