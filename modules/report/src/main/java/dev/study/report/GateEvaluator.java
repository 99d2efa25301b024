package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.grading.Gate;
import dev.study.grading.Judgment;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.report.GateResult.Outcome;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.NumericRange;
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

    private static final Comparison.Settle UNKNOWNS = new Comparison.Settle(true, null, null);

    private record Scope(String arm, @Nullable String criterion) {}

    private static final class Sums {
        BigDecimal earned = BigDecimal.ZERO;
        long total;
        long unknown;
        long criticalMisses;
        long criticalUnknown;

        void add(ScoredOutcome mark, Scale scale) {
            total++;
            unknown += mark.verdict() == Verdict.UNKNOWN ? 1 : 0;
            earned = earned.add(BigDecimal.valueOf(mark.earned(scale)));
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
            gated.add(mark, rules.range(criterion));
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
        return new GateResult(gate, Outcome.UNDECIDED, null, null, null, null);
    }

    private GateResult atLeast(Gate gate, Sums own) {
        var total = BigDecimal.valueOf(own.total);
        BigDecimal needed = gate.figure().multiply(total);
        BigDecimal most = own.earned.add(BigDecimal.valueOf(own.unknown)
                .multiply(BigDecimal.valueOf(rules.range(gate.criterion()).width())));
        Outcome outcome = Outcome.of(own.earned.compareTo(needed) >= 0, most.compareTo(needed) < 0);
        return new GateResult(
                gate,
                outcome,
                own.earned.divide(total, MathContext.DECIMAL128).doubleValue(),
                most.divide(total, MathContext.DECIMAL128).doubleValue(),
                null,
                outcome == Outcome.UNDECIDED ? UNKNOWNS : null);
    }

    private static GateResult critical(Gate gate, Sums own) {
        long allowed = gate.figure().longValue();
        long most = own.criticalMisses + own.criticalUnknown;
        Outcome outcome = Outcome.of(most <= allowed, own.criticalMisses > allowed);
        return new GateResult(
                gate,
                outcome,
                (double) own.criticalMisses,
                (double) most,
                null,
                outcome == Outcome.UNDECIDED ? UNKNOWNS : null);
    }

    /** The arm that the gate compares with, then its own, then the others that the report adjusts for. */
    private Optional<ComparableArms> comparableArms(
            Gate gate, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        String stored = gate.storedArm(arms).orElse(null);
        if (stored == null) {
            if (!arms.contains(gate.against())) {
                // The run left that arm out.
                return Optional.empty();
            }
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
        boolean margin = gate.kind() == Gate.Kind.NOT_WORSE_THAN;
        boolean fails = margin ? found.interval().high() < floor : found.verdict() == Comparison.Verdict.WORSE;
        Comparison.Settle doubt = fails
                ? null
                : margin ? doubtOfMargin(comparable, floor / comparable.width()) : doubtOfLoss(comparable, found);
        return new GateResult(gate, Outcome.of(doubt == null, fails), found.lower(), found.upper(), found, doubt);
    }

    /** What keeps {@code notWorseThan} from passing. A pass must allow for a large loss that the sample does not hold. */
    private static Comparison.@Nullable Settle doubtOfMargin(ComparableArms comparable, double floor) {
        ArmDifference wide = comparable.atFullWidth().leadingDifference();
        if (wide.interval().low() > floor) {
            return null;
        }
        NumericRange gap = wide.gap();
        if (gap.low() < gap.high() && gap.contains(floor)) {
            return comparable.byUnknowns(0, 1);
        }
        ArmDifference deciding = gap.low() > floor ? wide : comparable.leadingDifference();
        return ComparableArms.byScenarios(deciding.scenariosToTell(floor, comparable.scenarios(), 1));
    }

    /** What keeps {@code noRegressionFrom} from passing. */
    private Comparison.@Nullable Settle doubtOfLoss(ComparableArms comparable, Comparison found) {
        if (comparable.unknownsCouldHideALoss()) {
            return comparable.byUnknowns(0, 1);
        }
        if (found.lower() < 0 && tooFew(comparable)) {
            return found.upper() < 0
                    ? new Comparison.Settle(false, comparable.scenariosToShowALoss(), null)
                    : comparable.byUnknowns(0, 1);
        }
        // One large loss widens the interval so much that small losses on all the other scenarios would pass.
        boolean mostlyLoses = comparable.arms().get(1).readings().rescaled()
                && comparable.leadingDifference().losesTooOften(comparable.pairs());
        return mostlyLoses ? found.settle() : null;
    }

    private boolean tooFew(ComparableArms comparable) {
        return (rules.doubtsFewScenarios() || comparable.clustered()) && comparable.tooFewToShowALoss();
    }
}
