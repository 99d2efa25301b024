package dev.study.report;

import static java.util.Objects.requireNonNull;

import dev.study.core.Look;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.grading.Gate;
import dev.study.grading.Grading;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from the judgments up to a look, which pairs and gates are settled and which arms stop. */
final class LookRule {
    private final List<String> arms;
    private final List<Gate> gates;
    private final ReportingRules rules;
    private final ScoreBreakdown breakdown;
    private final GateEvaluator evaluator;
    private final @Nullable PairedResults baseline;

    LookRule(
            List<String> arms,
            List<Gate> gates,
            ReportingRules rules,
            ScoreBreakdown breakdown,
            GateEvaluator evaluator,
            @Nullable PairedResults baseline) {
        this.arms = arms;
        this.gates = gates;
        this.rules = rules;
        this.breakdown = breakdown;
        this.evaluator = evaluator;
        this.baseline = baseline;
    }

    static Look next(Result result, Grading grading, Baseline baseline) {
        return of(result, grading, baseline, result.stages())
                .next(requireNonNull(result.manifest().definition().until()), result.stages());
    }

    /** Adds up a grading by these stages. Without a stored result, a gate that names one is never settled. */
    static LookRule of(Result result, Grading grading, Baseline baseline, Stages stages) {
        Manifest.Definition study = result.manifest().definition();
        List<String> arms = study.arms().stream().map(Manifest.Arm::name).toList();
        ReportingRules rules = ReportingRules.of(grading);
        var staged = new StagedArms(arms, stages, study.until(), rules);
        var breakdown = new ScoreBreakdown(staged, study.scenarios(), grading.criteria(), null, rules);
        var evaluator = new GateEvaluator(grading.gates(), staged, rules);
        var placed = new BitSet();
        grading.forEachTrial(judgments -> {
            int scenario = judgments.get(0).trial().scenario();
            if (!placed.get(scenario)) {
                placed.set(scenario);
                breakdown.place(
                        scenario, result.scenario(judgments.get(0).trial()).cluster());
            }
            // Only a gate reads a single criterion.
            if (!grading.gates().isEmpty()) {
                judgments.forEach(judgment -> {
                    breakdown.add(judgment, false);
                    evaluator.add(judgment);
                });
            }
            ScoredOutcome.ofTrial(judgments, rules).forEach(mark -> {
                breakdown.addToWhole(mark, false);
                evaluator.addToWhole(mark);
            });
        });
        PairedResults stored = baseline.folder().isEmpty() ? null : baseline.pair(result, grading);
        return new LookRule(arms, grading.gates(), rules, breakdown, evaluator, stored);
    }

    /** The look that follows those which {@code stages} has. */
    Look next(Until until, Stages stages) {
        var staged = new StagedArms(arms, stages, until, rules);
        int stage = stages.taken().size();
        boolean onlyGates = until.rule() == Until.Rule.GATES;
        List<Look.SettledPair> settled = onlyGates ? List.of() : settledPairs(staged, stage);
        List<Look.SettledGate> settledGates = settledGates(stages, stage);
        var found = new Look(
                stages.scenarios(stage),
                staged.level(stage, onlyGates ? gates.size() : staged.pairs()),
                settled,
                settledGates,
                List.of());
        Stages after = stages.after(List.of(found));
        List<Gate> open = openGates(after);
        Set<String> wanted = new HashSet<>();
        if (onlyGates) {
            wanted.addAll(open.isEmpty() ? List.of() : arms);
        } else {
            wanted.addAll(stillCompared(until, after));
            open.forEach(gate -> Stream.concat(Stream.of(gate.arm()), Stream.ofNullable(gate.against()))
                    .forEach(wanted::add));
        }
        List<String> stopped = IntStream.range(0, arms.size())
                .filter(arm -> staged.lastStage(arm) >= stage)
                .mapToObj(arms::get)
                .filter(arm -> !wanted.contains(arm))
                .toList();
        return new Look(found.scenarios(), found.level(), settled, settledGates, stopped);
    }

    private List<Look.SettledPair> settledPairs(StagedArms staged, int stage) {
        ComparableArms comparable = staged.comparable(breakdown.whole(), stage, staged.pairs(), null);
        List<Look.SettledPair> settled = new ArrayList<>();
        for (int first = 0; first < arms.size(); first++) {
            for (int second = first + 1; second < arms.size(); second++) {
                Comparison.Verdict verdict = staged.lastStage(first, second) < stage
                        ? Comparison.Verdict.UNDECIDED
                        : comparable.only(first, second).verdict();
                if (verdict != Comparison.Verdict.UNDECIDED) {
                    settled.add(new Look.SettledPair(arms.get(first), arms.get(second), verdict.toString()));
                }
            }
        }
        return settled;
    }

    private List<Look.SettledGate> settledGates(Stages stages, int stage) {
        List<Gate> open = openGates(stages);
        List<Look.SettledGate> settled = new ArrayList<>();
        for (int i = 0; i < gates.size(); i++) {
            GateResult.Outcome outcome = open.contains(gates.get(i))
                    ? evaluator.at(stage, gates.get(i), breakdown, baseline).outcome()
                    : GateResult.Outcome.UNDECIDED;
            if (outcome != GateResult.Outcome.UNDECIDED) {
                settled.add(new Look.SettledGate(i + 1, outcome == GateResult.Outcome.PASSED));
            }
        }
        return settled;
    }

    /** The gates that the exit code still waits for, which is none once one has failed. */
    private List<Gate> openGates(Stages stages) {
        List<Look.SettledGate> settled =
                stages.taken().stream().flatMap(look -> look.gates().stream()).toList();
        return settled.stream().anyMatch(gate -> !gate.passed())
                ? List.of()
                : IntStream.range(0, gates.size())
                        .filter(i -> !settled.contains(new Look.SettledGate(i + 1, true)))
                        .mapToObj(gates::get)
                        .toList();
    }

    /** The arms in a pair that is open. The search for the best has no use for a pair with a beaten arm. */
    private Set<String> stillCompared(Until until, Stages stages) {
        var staged = new StagedArms(arms, stages, until, rules);
        Set<String> beaten = new HashSet<>();
        if (until.rule() == Until.Rule.BEST) {
            stages.taken().stream().flatMap(look -> look.settled().stream()).forEach(pair -> {
                if (pair.verdict().equals(Comparison.Verdict.BETTER.toString())) {
                    beaten.add(pair.baseline());
                } else if (pair.verdict().equals(Comparison.Verdict.WORSE.toString())) {
                    beaten.add(pair.arm());
                }
            });
        }
        Set<String> compared = new HashSet<>();
        for (int first = 0; first < arms.size(); first++) {
            for (int second = first + 1; second < arms.size(); second++) {
                if (staged.lastStage(first, second) >= stages.taken().size()
                        && !beaten.contains(arms.get(first))
                        && !beaten.contains(arms.get(second))) {
                    compared.addAll(List.of(arms.get(first), arms.get(second)));
                }
            }
        }
        return compared;
    }
}
