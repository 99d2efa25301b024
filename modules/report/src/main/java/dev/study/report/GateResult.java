package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.grading.Gate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a gate came out.
 *
 * @param lower the least that the unknowns let the gated quantity be: a score, a gap or a count of critical misses.
 *     Null when there was nothing to measure
 * @param upper the most that they let it be
 * @param comparison the arm less the one that it is set against, for the kinds that compare
 * @param settle what would decide this gate; null when it is decided, or there was nothing to measure
 * @param early null when it was decided on all the scenarios
 */
public record GateResult(
        Gate gate,
        Outcome outcome,
        @Nullable Double lower,
        @Nullable Double upper,
        @Nullable Comparison comparison,
        Comparison.@Nullable Settle settle,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Early early) {

    GateResult(
            Gate gate,
            Outcome outcome,
            @Nullable Double lower,
            @Nullable Double upper,
            @Nullable Comparison comparison,
            Comparison.@Nullable Settle settle) {
        this(gate, outcome, lower, upper, comparison, settle, null);
    }

    /** The part of the scenarios that a gate saw, and for {@code atLeast} the score's interval on them. */
    public record Early(
            int scenarios, double level, @Nullable Interval interval) {}

    /** From the best to the worst. */
    public enum Outcome {
        PASSED,
        UNDECIDED,
        FAILED;

        static Outcome of(boolean passes, boolean fails) {
            return fails ? FAILED : passes ? PASSED : UNDECIDED;
        }

        /** The worst of some gates' outcomes. Empty without a gate. */
        public static Optional<Outcome> worst(List<GateResult> gates) {
            return gates.stream().map(GateResult::outcome).max(Comparator.naturalOrder());
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
