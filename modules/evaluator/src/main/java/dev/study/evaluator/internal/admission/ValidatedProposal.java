package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.ObligationGraph;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of validating a judge's proposal. With any {@code faults}, nothing else in it counts.
 *
 * @param doubts the failures that count as indeterminate, since the environment may be at fault
 * @param bars what keeps it from passing even if every leaf does
 * @param notes its limitations, and what a fail left out
 */
public record ValidatedProposal(
        List<Fault> faults,
        List<Fault> doubts,
        Judgment judgment,
        ObligationGraph graph,
        List<Assessment> leaves,
        List<Diagnostic> bars,
        List<Diagnostic> notes) {

    static ValidatedProposal refused(List<Fault> faults) {
        return new ValidatedProposal(
                List.copyOf(faults),
                List.of(),
                Judgment.INDETERMINATE,
                new ObligationGraph(List.of()),
                List.of(),
                List.of(),
                List.of());
    }

    /** The faults and doubts to report to the agent that wrote the proposal. */
    public List<Fault> diagnostics() {
        return Stream.concat(faults.stream(), doubts.stream()).toList();
    }
}
