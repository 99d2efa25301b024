package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.core.Look;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides gates. What a gate sets against a figure is summed exactly, so that 7 of 10 meets 0.7. */
final class GateEvaluator {
    private final List<Gate> gates;
    private final StagedArms staged;
    private final List<String> arms;
    private final ReportingRules rules;
    /** For each stage, the sums up to its end. */
    private final Map<Scope, List<Sums>> sums = new HashMap<>();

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

    GateEvaluator(List<Gate> gates, StagedArms staged, ReportingRules rules) {
        this.gates = gates;
        this.staged = staged;
        this.arms = staged.names();
        this.rules = rules;
        gates.forEach(gate -> sums.put(
                new Scope(gate.arm(), gate.criterion()),
                Stream.generate(Sums::new).limit(staged.stages().looks() + 1L).toList()));
    }

    void add(Judgment judgment) {
        add(ScoredOutcome.withScore(judgment), judgment.criterion());
    }

    void addToWhole(ScoredOutcome mark) {
        add(mark, null);
    }

    private void add(ScoredOutcome mark, @Nullable String criterion) {
        List<Sums> gated = sums.get(new Scope(arms.get(mark.trial().arm() - 1), criterion));
        if (gated != null) {
            gated.subList(staged.stages().stageOf(mark.trial().scenario()), gated.size())
                    .forEach(upTo -> upTo.add(mark, rules.range(criterion)));
        }
    }

    /** Without a {@code baseline}, a gate that names a stored arm is undecided. */
    List<GateResult> results(ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        return IntStream.range(0, gates.size())
                .mapToObj(position -> result(position, breakdown, baseline))
                .toList();
    }

    /** A gate keeps the look that settled it, unless a count of all the scenarios has since decided it exactly. */
    private GateResult result(int position, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        Gate gate = gates.get(position);
        int last = Stream.concat(Stream.of(gate.arm()), Stream.ofNullable(gate.against()))
                .filter(arms::contains)
                .mapToInt(arm -> staged.lastStage(arms.indexOf(arm)))
                .min()
                .orElse(staged.stages().looks());
        GateResult atLast = at(last, gate, breakdown, baseline);
        if (gate.against() == null && !staged.isLook(last) && atLast.outcome() != Outcome.UNDECIDED) {
            return atLast;
        }
        List<Look> looks = staged.stages().taken();
        return IntStream.range(0, Math.min(last, looks.size()))
                .filter(stage -> looks.get(stage).gates().stream().anyMatch(settled -> settled.gate() == position + 1))
                .mapToObj(stage -> at(stage, gate, breakdown, baseline))
                .filter(early -> early.outcome() != Outcome.UNDECIDED)
                .findFirst()
                .orElse(atLast);
    }

    /** A gate on the scenarios up to the end of a stage, which its arms must have run. */
    GateResult at(int stage, Gate gate, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        Sums own = requireNonNull(sums.get(new Scope(gate.arm(), gate.criterion())))
                .get(stage);
        // A sample may leave out the only scenario that a criterion applies to.
        if (own.total == 0) {
            return unmeasured(gate);
        }
        double level = staged.level(stage, gates.size());
        if (gate.against() == null) {
            GateResult counted = gate.kind() == Gate.Kind.AT_LEAST ? atLeast(gate, own) : critical(gate, own);
            return staged.isLook(stage)
                    ? early(
                            counted,
                            breakdown
                                    .of(gate.criterion())
                                    .upTo(stage, level)
                                    .scores()
                                    .get(arms.indexOf(gate.arm())),
                            level)
                    : counted;
        }
        boolean part = staged.isLook(stage)
                || (baseline != null
                        && gate.storedArm(arms).filter(baseline::stoppedShort).isPresent());
        return comparableArms(gate, stage, level, breakdown, baseline)
                .map(comparable -> part ? early(compared(gate, comparable)) : compared(gate, comparable))
                .orElseGet(() -> unmeasured(gate));
    }

    /** On a part of the scenarios the score's interval decides {@code atLeast}, and {@code critical} can only fail. */
    private static GateResult early(GateResult counted, Score score, double level) {
        Gate gate = counted.gate();
        double figure = gate.figure().doubleValue();
        boolean byInterval = gate.kind() == Gate.Kind.AT_LEAST;
        Outcome outcome = byInterval
                ? Outcome.of(score.interval().low() >= figure, score.interval().high() < figure)
                : Outcome.of(false, counted.outcome() == Outcome.FAILED);
        return new GateResult(
                gate,
                outcome,
                counted.lower(),
                counted.upper(),
                null,
                null,
                new GateResult.Early(requireNonNull(score.scenarios()), level, byInterval ? score.interval() : null));
    }

    /** On a part of the scenarios {@code noRegressionFrom} can only fail: the rest may hold the regression. */
    private static GateResult early(GateResult compared) {
        Comparison found = requireNonNull(compared.comparison());
        boolean unproved =
                compared.gate().kind() == Gate.Kind.NO_REGRESSION_FROM && compared.outcome() == Outcome.PASSED;
        return new GateResult(
                compared.gate(),
                unproved ? Outcome.UNDECIDED : compared.outcome(),
                compared.lower(),
                compared.upper(),
                found,
                null,
                new GateResult.Early(found.scenarios(), requireNonNull(found.level()), null));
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
            Gate gate, int stage, double level, ScoreBreakdown breakdown, @Nullable PairedResults baseline) {
        String stored = gate.storedArm(arms).orElse(null);
        if (stored == null) {
            if (!arms.contains(gate.against())) {
                // The run left that arm out.
                return Optional.empty();
            }
            // A look's level has allowed for the other tests already.
            int[] family = IntStream.range(0, arms.size())
                    .filter(arm -> staged.isLook(stage)
                            ? arms.get(arm).equals(gate.arm()) || arms.get(arm).equals(gate.against())
                            : staged.lastStage(arm) == stage)
                    .toArray();
            return Optional.of(breakdown
                    .comparableArms(gate.criterion(), stage, level)
                    .only(family)
                    .ledBy(requireNonNull(gate.against()), gate.arm()));
        }
        if (baseline == null) {
            return Optional.empty();
        }
        List<PairedResults.Cell> cells = baseline.cells(stored, gate.arm()).stream()
                .filter(cell -> staged.stages().stageOf(cell.scenario()) <= stage)
                .toList();
        return baseline.comparableArms(cells, stored, gate.arm(), gate.criterion(), level, staged.isLook(stage));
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
