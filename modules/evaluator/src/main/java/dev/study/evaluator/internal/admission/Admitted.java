package dev.study.evaluator.internal.admission;

import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Graph;
import java.util.List;
import java.util.stream.Stream;

/**
 * What admission makes of a proposal. With any {@code faults}, nothing else in it counts.
 *
 * @param doubts the failures that count as indeterminate, since the environment may be at fault
 * @param bars what keeps it from passing even if every leaf does
 * @param notes its limitations, and what a fail left out
 */
public record Admitted(
        List<Fault> faults,
        List<Fault> doubts,
        Judgment judgment,
        Graph graph,
        List<Assessment> leaves,
        List<Diagnostic> bars,
        List<Diagnostic> notes) {

    static Admitted refused(List<Fault> faults) {
        return new Admitted(
                List.copyOf(faults),
                List.of(),
                Judgment.INDETERMINATE,
                new Graph(List.of()),
                List.of(),
                List.of(),
                List.of());
    }

    /** All that its author should hear of. */
    public List<Fault> diagnostics() {
        return Stream.concat(faults.stream(), doubts.stream()).toList();
    }
}
