package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.grading.Gate;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.report.GateResult.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides gates. What a gate sets against a figure is summed exactly, so that 7 of 10 meets 0.7. */
final class GateEvaluator {
    private final List<Gate> gates;
    private final List<String> arms;
    private final ReportingRules rules;
    private final Map<Scope, Sums> sums = new HashMap<>();

    private record Scope(String arm, @Nullable String criterion) {}

    private static final class Sums {
        BigDecimal earned = BigDecimal.ZERO;
        long total;
        long unknown;
        long criticalMisses;
        long criticalUnknown;

        void add(ScoredOutcome mark) {
            total++;
            unknown += mark.verdict() == Verdict.UNKNOWN ? 1 : 0;
            earned = earned.add(BigDecimal.valueOf(mark.earned()));
            criticalMisses += mark.criticalMisses();
            criticalUnknown += mark.criticalUnknown();
        }
    }

    GateEvaluator(List<Gate> gates, List<String> arms, ReportingRules rules) {
        this.gates = gates;
        this.arms = arms;
        this.rules = rules;
        gates.forEach(gate -> sums.put(new Scope(gate.arm(), gate.criterion()), new Sums()));
    }

    void add(Judgment judgment) {
        add(ScoredOutcome.withScore(judgment), judgment.criterion());
    }

    void addToWhole(ScoredOutcome mark) {
        add(mark, null);
    }

    private void add(ScoredOutcome mark, @Nullable String criterion) {
        Sums gated = sums.get(new Scope(arms.get(mark.trial().arm() - 1), criterion));
        if (gated != null) {
            gated.add(mark);
        }
    }

    /** Without a {@code baseline}, a gate that names a stored arm is undecided. */
    List<GateResult> results(ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        return gates.stream().map(gate -> result(gate, breakdown, baseline)).toList();
    }

    private GateResult result(Gate gate, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        Sums own = requireNonNull(sums.get(new Scope(gate.arm(), gate.criterion())));
        // A sample may leave out the only scenario that a criterion applies to.
        if (own.total == 0) {
            return unmeasured(gate);
        }
        return switch (gate.kind()) {
            case AT_LEAST -> atLeast(gate, own);
            case CRITICAL -> critical(gate, own);
            case NO_REGRESSION_FROM, NOT_WORSE_THAN ->
                comparableArms(gate, breakdown, baseline)
                        .map(comparable -> compared(gate, comparable))
                        .orElseGet(() -> unmeasured(gate));
        };
    }

    private static GateResult unmeasured(Gate gate) {
        return new GateResult(gate, Outcome.UNDECIDED, null, null, null);
    }

    private static GateResult atLeast(Gate gate, Sums own) {
        var total = BigDecimal.valueOf(own.total);
        BigDecimal needed = gate.figure().multiply(total);
        BigDecimal most = own.earned.add(BigDecimal.valueOf(own.unknown));
        return new GateResult(
                gate,
                Outcome.of(own.earned.compareTo(needed) >= 0, most.compareTo(needed) < 0),
                own.earned.divide(total, MathContext.DECIMAL128).doubleValue(),
                most.divide(total, MathContext.DECIMAL128).doubleValue(),
                null);
    }

    private static GateResult critical(Gate gate, Sums own) {
        long allowed = gate.figure().longValue();
        long most = own.criticalMisses + own.criticalUnknown;
        return new GateResult(
                gate,
                Outcome.of(most <= allowed, own.criticalMisses > allowed),
                (double) own.criticalMisses,
                (double) most,
                null);
    }

    /** The arm that the gate compares with, then its own, then the others that the report adjusts for. */
    private Optional<ComparableArms> comparableArms(
            Gate gate, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        String stored = gate.storedArm(arms).orElse(null);
        if (stored == null) {
            return Optional.of(
                    breakdown.comparableArms(gate.criterion()).ledBy(requireNonNull(gate.against()), gate.arm()));
        }
        return baseline == null
                ? Optional.empty()
                : baseline.comparableArms(
                        baseline.cells(stored, gate.arm()), Gate.BASELINE + stored, gate.arm(), gate.criterion());
    }

    private GateResult compared(Gate gate, ComparableArms comparable) {
        Comparison found = comparable.comparisons().get(0);
        double floor = -gate.figure().doubleValue();
        Outcome outcome = gate.kind() == Gate.Kind.NOT_WORSE_THAN
                ? Outcome.of(found.interval().low() > floor, found.interval().high() < floor)
                : Outcome.of(
                        !comparable.unknownsCouldHideALoss() && !(found.lower() < 0 && tooFew(comparable)),
                        found.verdict() == Comparison.Verdict.WORSE);
        return new GateResult(gate, outcome, found.lower(), found.upper(), found);
    }

    private boolean tooFew(ComparableArms comparable) {
        return (rules.doubtsFewScenarios() || comparable.clustered()) && comparable.tooFewToShowALoss();
    }
}
