package dev.study.report.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tries the comparison of mean scores on studies whose truth is known. {@code -Dsimulation.runs} prints the figures. */
class MeasureSimulationTest {
    private static final int RUNS = Integer.getInteger("simulation.runs", 4000);

    /** How scores lie around a mean of a half. */
    enum Spread {
        BELL(random -> (random.nextDouble() + random.nextDouble() + random.nextDouble()) / 3),
        FIVE_POINTS(random -> random.nextInt(5) / 4.0),
        MOSTLY_TIES(random -> random.nextInt(10) == 0 ? random.nextDouble() : 0.5),
        HEAVY_TAILS(random -> 0.5 + Math.pow(2 * random.nextDouble() - 1, 9) / 2);

        @SuppressWarnings("ImmutableEnumChecker") // None of them has state.
        final ToDoubleFunction<SplittableRandom> draw;

        Spread(ToDoubleFunction<SplittableRandom> draw) {
            this.draw = draw;
        }
    }

    private final SplittableRandom random = new SplittableRandom(20_260_102);

    private ScoreBounds arm(Spread spread, int scenarios, double shift) {
        double[] sizes = new double[scenarios];
        Arrays.fill(sizes, 1);
        var scores = new WeightedSample(
                sizes,
                Arrays.stream(sizes)
                        .map(one -> 0.9 * spread.draw.applyAsDouble(random) + shift)
                        .toArray());
        return new ScoreBounds(scores, scores, true);
    }

    @ParameterizedTest
    @EnumSource
    void intervalsCoverAndEqualArmsSeldomGetAWinner(Spread spread) {
        for (int scenarios : new int[] {10, 20, 50, 200}) {
            double mean = 0;
            double gap = 0;
            double winners = 0;
            for (int run = 0; run < RUNS; run++) {
                ScoreBounds baseline = arm(spread, scenarios, 0);
                mean += baseline.interval().contains(0.45) ? 1 : 0;
                NumericRange interval = new ArmDifference(baseline, arm(spread, scenarios, 0.05)).interval();
                // When every difference is the gap, the interval ends on it, give or take rounding.
                gap += interval.contains(0.05 - 1e-12) ? 1 : 0;
                winners += Math.abs(
                        ArmPair.of(0, 1, baseline, arm(spread, scenarios, 0)).winner());
            }
            String found = String.format(
                    Locale.ROOT,
                    "%s, %d scenarios: %.3f, %.3f, %.3f",
                    spread,
                    scenarios,
                    mean / RUNS,
                    gap / RUNS,
                    winners / RUNS);
            if (System.getProperty("simulation.runs") != null) {
                System.out.println(found);
            }
            assertThat(Math.min(mean, gap) / RUNS).as(found).isGreaterThanOrEqualTo(0.93);
            // The level, and two standard errors of the simulation.
            assertThat(winners / RUNS).as(found).isLessThanOrEqualTo(0.05 + 2 * Math.sqrt(0.05 * 0.95 / RUNS));
        }
    }

    @Test
    void aSmallSteadyGapIsFound() {
        int found = 0;
        for (int run = 0; run < 200; run++) {
            found += ArmPair.of(0, 1, arm(Spread.MOSTLY_TIES, 100, 0), arm(Spread.MOSTLY_TIES, 100, 0.05))
                    .winner();
        }
        assertThat(found).isGreaterThan(150);
    }
}
