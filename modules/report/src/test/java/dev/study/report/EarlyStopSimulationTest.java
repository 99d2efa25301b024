package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.grading.Grading;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.ArmPair;
import dev.study.testkit.Slow;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the real rule for stopping on studies whose truth is known. {@code -Dsimulation.runs} prints the figures. */
@Slow
class EarlyStopSimulationTest {
    private static final int RUNS = Integer.getInteger("simulation.runs", 120);
    private static final int SCENARIOS = 200;
    private static final ReportingRules RULES = new ReportingRules(Scoring.GOALS, Grading.FORMAT);
    private static final Until DECIDED = new Until(Until.Rule.DECIDED, null);

    /** How scenarios are laid out, or how a measure lies around 0. {@code gap} is found about half the time. */
    enum Design {
        YES_OR_NO(1, 1, 0, null, 0.11),
        REPEATED(4, 1, 0, null, 0.08),
        CLUSTERED(1, 5, 0, null, 0.15),
        REPEATED_IN_CLUSTERS(3, 5, 0, null, 0.14),
        WITH_UNKNOWNS(1, 1, 0.05, null, 0.15),
        BELL(1, 1, 0, random -> (random.nextDouble() + random.nextDouble() + random.nextDouble()) / 3 - 0.5, 0.02),
        FIVE_POINTS(1, 1, 0, random -> random.nextInt(5) / 4.0 - 0.5, 0.04),
        MOSTLY_TIES(1, 1, 0, random -> random.nextInt(10) == 0 ? random.nextDouble() - 0.5 : 0, 0.01),
        HEAVY_TAILS(1, 1, 0, random -> Math.pow(2 * random.nextDouble() - 1, 9) / 2, 0.012);

        final int repetitions;
        final int largestCluster;
        final double unknownRate;

        @SuppressWarnings("ImmutableEnumChecker") // None of them has state.
        final ToDoubleFunction<SplittableRandom> noise;

        final double gap;

        Design(
                int repetitions,
                int largestCluster,
                double unknownRate,
                ToDoubleFunction<SplittableRandom> noise,
                double gap) {
            this.repetitions = repetitions;
            this.largestCluster = largestCluster;
            this.unknownRate = unknownRate;
            this.noise = noise;
            this.gap = gap;
        }
    }

    private final SplittableRandom random = new SplittableRandom(20_260_103);

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 12})
    void stoppingKeepsFalseWinnersRareIntervalsTrueAndPowerNearlyWhole(int arms) {
        int runs = 2 * RUNS / arms;
        var all = new Counts();
        var allEqual = new Counts();
        for (Design design : Design.values()) {
            var study = new Simulation(design, arms, SCENARIOS);
            var equal = new Counts();
            var apart = new Counts();
            for (int run = 0; run < runs; run++) {
                study.run(DECIDED, arm -> 0.5, equal, allEqual);
                // Every second arm is better. Many arms need a wider gap to find it as often.
                double gap = design.gap * Math.pow(arms / 2.0, 0.25);
                study.run(DECIDED, arm -> 0.5 + gap * (arm % 2 - 0.5), apart, all);
            }
            print("%s, %d arms: equal %s; apart %s", design, arms, equal, apart);
        }
        print("All designs, %d arms: equal %s; apart %s", arms, allEqual, all);
        for (Counts counts : List.of(all, allEqual)) {
            assertThat(counts.wrong / counts.runs).as("false winners").isLessThanOrEqualTo(0.05);
            assertThat(counts.gapsCovered / counts.pairs).as("gaps covered").isGreaterThanOrEqualTo(0.93);
            assertThat(counts.scoresCovered / counts.arms).as("scores covered").isGreaterThanOrEqualTo(0.93);
        }
        assertThat(all.foundByAll / all.unequal).as("power without stopping").isBetween(0.3, 0.8);
        assertThat((all.foundByAll - all.found) / all.unequal).as("power lost").isLessThanOrEqualTo(0.05);
    }

    @Test
    void theBestOfTwelveIsNeverDroppedAndMostTrialsAreSaved() {
        var study = new Simulation(Design.YES_OR_NO, 12, 2000);
        var counts = new Counts();
        for (int run = 0; run < RUNS / 12; run++) {
            Stages end = study.run(new Until(Until.Rule.BEST, null), arm -> 0.48 + 0.26 * arm / 11, counts);
            assertThat(IntStream.rangeClosed(1, 12).map(end::lastStage).max()).hasValue(end.lastStage(12));
        }
        print("The best of 12: %s", counts);
        assertThat(counts.used / counts.runs).isLessThan(0.55);
    }

    @Test
    @EnabledIfSystemProperty(named = "simulation.runs", matches = ".+")
    void theShareOfTrialsUsedFallsAsTheGapGrows() {
        for (int scenarios : new int[] {100, 500, 1319, 14_042}) {
            var study = new Simulation(Design.YES_OR_NO, 2, scenarios);
            double before = 1;
            for (double gap : new double[] {0.02, 0.05, 0.1, 0.2}) {
                var counts = new Counts();
                for (int run = 0; run < (scenarios > 2000 ? RUNS / 5 : RUNS); run++) {
                    study.run(DECIDED, arm -> 0.5 + gap * (arm - 0.5), counts);
                }
                print("%d scenarios, gap %.2f: %s", scenarios, gap, counts);
                assertThat(counts.used / counts.runs).isLessThanOrEqualTo(before + 0.01);
                before = counts.used / counts.runs;
            }
        }
    }

    private static void print(String format, Object... values) {
        if (System.getProperty("simulation.runs") != null) {
            System.out.printf(Locale.ROOT, format + "%n", values);
        }
    }

    private static final class Counts {
        double runs;
        double used;
        double wrong;
        double pairs;
        double gapsCovered;
        double arms;
        double scoresCovered;
        double unequal;
        double found;
        double foundByAll;

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "used %.3f, false %.3f, covered %.3f and %.3f, power %.3f of %.3f",
                    used / runs,
                    wrong / runs,
                    gapsCovered / pairs,
                    scoresCovered / arms,
                    found / Math.max(1, unequal),
                    foundByAll / Math.max(1, unequal));
        }
    }

    private final class Simulation {
        final Design design;
        final List<String> arms;
        final int scenarios;
        /** By ordinal, the first scenario of its cluster. */
        final int[] unit;

        final Stages planned;

        Simulation(Design design, int count, int scenarios) {
            this.design = design;
            this.arms = IntStream.range(0, count).mapToObj(Integer::toString).toList();
            this.scenarios = scenarios;
            unit = new int[scenarios + 1];
            for (int first = 1; first <= scenarios; ) {
                int end = Math.min(scenarios + 1, first + 1 + random.nextInt(design.largestCluster));
                Arrays.fill(unit, first, end, first);
                first = end;
            }
            planned = Stages.withLooks(
                    arms,
                    scenarios,
                    trial -> new Scenario("s" + trial.scenario(), cluster(trial.scenario()), List.of(), Json.object()));
        }

        String cluster(int scenario) {
            return design.largestCluster == 1 ? null : "c" + unit[scenario];
        }

        /** Draws every trial, so that the same study can be read with the rule and without. */
        Stages run(Until until, IntToDoubleFunction truth, Counts... tallies) {
            var before = new StagedArms(arms, planned, until, RULES);
            var breakdown = new ScoreBreakdown(before, scenarios, List.of(), null, RULES);
            var whole = new ScoreMatrix(arms, scenario -> unit[scenario], null, true, planned);
            double[][] urns = new double[arms.size()][2];
            for (int scenario = 1; scenario <= scenarios; scenario++) {
                breakdown.place(scenario, cluster(scenario));
                for (int arm = 0; arm < arms.size(); arm++) {
                    urns[arm] = unit[scenario] == scenario ? new double[2] : urns[arm];
                    for (int repetition = 1; repetition <= design.repetitions; repetition++) {
                        ScoredOutcome mark =
                                draw(new TrialId(repetition, scenario, arm + 1), truth.applyAsDouble(arm), urns[arm]);
                        breakdown.addToWhole(mark, false);
                        whole.add(mark, false);
                    }
                }
            }
            var rule =
                    new LookRule(arms, List.of(), RULES, breakdown, new GateEvaluator(List.of(), before, RULES), null);
            Stages end = planned;
            while (end.awaitsLook()) {
                end = end.after(List.of(rule.next(until, end)));
            }
            var after = new StagedArms(arms, end, until, RULES);
            List<Score> scores = after.scores(whole);
            List<Comparison> found = after.comparisons(List.of(whole), null).get(0);
            List<ArmPair> byAll = ArmPair.all(whole.scoreBounds());
            for (Counts counts : tallies) {
                count(counts, truth, scores, found, byAll);
            }
            return end;
        }

        /** A unit's verdicts come from a Polya urn, so they have a correlation of a half. Unknowns hide more misses. */
        ScoredOutcome draw(TrialId trial, double mean, double[] urn) {
            if (design.noise != null) {
                return new ScoredOutcome(trial, Verdict.MEASURED, mean + design.noise.applyAsDouble(random) / 2, 0, 0);
            }
            boolean achieved = random.nextDouble() * (1 + urn[0]++) < mean + urn[1];
            urn[1] += achieved ? 1 : 0;
            Verdict verdict = random.nextDouble() < design.unknownRate / (achieved ? 5 : 1)
                    ? Verdict.UNKNOWN
                    : achieved ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
            return new ScoredOutcome(trial, verdict, null, 0, 0);
        }

        void count(
                Counts counts,
                IntToDoubleFunction truth,
                List<Score> scores,
                List<Comparison> found,
                List<ArmPair> byAll) {
            boolean wrong = false;
            for (int i = 0; i < found.size(); i++) {
                ArmPair pair = byAll.get(i);
                double gap = truth.applyAsDouble(pair.arm()) - truth.applyAsDouble(pair.baseline());
                Comparison.Verdict verdict = found.get(i).verdict();
                boolean right = gap != 0 && verdict == (gap > 0 ? Comparison.Verdict.BETTER : Comparison.Verdict.WORSE);
                wrong |= verdict.hasWinner() && !right;
                counts.pairs++;
                counts.gapsCovered += covers(found.get(i).interval(), gap);
                counts.unequal += gap == 0 ? 0 : 1;
                counts.found += right ? 1 : 0;
                counts.foundByAll += pair.winner() * gap > 0 ? 1 : 0;
            }
            for (int arm = 0; arm < scores.size(); arm++) {
                counts.arms++;
                counts.scoresCovered += covers(scores.get(arm).interval(), truth.applyAsDouble(arm));
                counts.used += (double) scores.get(arm).scenarios() / scenarios / scores.size();
            }
            counts.runs++;
            counts.wrong += wrong ? 1 : 0;
        }
    }

    private static int covers(Interval interval, double truth) {
        return interval.low() <= truth + 1e-12 && truth - 1e-12 <= interval.high() ? 1 : 0;
    }
}
