package dev.study.report.internal.stats;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.Slow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Measures the methods on studies whose truth is known. {@code -Dsimulation.runs=3000} measures more closely. */
@Slow
class SimulationTest {
    private static final int[] SIZES = {10, 20, 50, 100, 1000};
    private static final double[] RATES = {0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98};

    /** How the scenarios of a study are laid out. */
    enum Design {
        YES_OR_NO(1, 1, 0, 2),
        REPEATED(4, 1, 0, 2),
        CLUSTERED(1, 5, 0, 2),
        REPEATED_IN_CLUSTERS(3, 5, 0, 2),
        WITH_UNKNOWNS(1, 1, 0.05, 2),
        THREE_ARMS(1, 1, 0, 3);

        final int repetitions;
        final int largestCluster;
        final double unknownRate;
        final int arms;

        Design(int repetitions, int largestCluster, double unknownRate, int arms) {
            this.repetitions = repetitions;
            this.largestCluster = largestCluster;
            this.unknownRate = unknownRate;
            this.arms = arms;
        }
    }

    private final SplittableRandom random = new SplittableRandom(20_260_101);

    @ParameterizedTest
    @EnumSource(names = "THREE_ARMS", mode = EnumSource.Mode.EXCLUDE)
    void aScoresIntervalCoversTheTrueRate(Design design) {
        // Coverage comes within half a point of its floor, so this takes many studies to tell from chance.
        Map<Integer, Double> covered = shares(
                "score covered",
                design,
                3000,
                (sizes, rate) -> arm(design, sizes, rate).interval().contains(rate));

        assertThat(covered).allSatisfy((size, share) -> assertThat(share).isGreaterThanOrEqualTo(0.93));
    }

    @ParameterizedTest
    @EnumSource(names = "THREE_ARMS", mode = EnumSource.Mode.EXCLUDE)
    void aGapsIntervalCoversTheTrueGap(Design design) {
        Map<Integer, Double> covered = shares("gap covered", design, 200, (sizes, rate) -> {
            double gap = (0.5 - rate) / 4;
            return new ArmDifference(arm(design, sizes, rate), arm(design, sizes, rate + gap))
                    .interval()
                    .contains(gap);
        });

        assertThat(covered).allSatisfy((size, share) -> assertThat(share).isGreaterThanOrEqualTo(0.93));
    }

    @ParameterizedTest
    @EnumSource
    void equalArmsSeldomGetAWinner(Design design) {
        Map<Integer, Double> winners = shares("false winner", design, 200, (sizes, rate) -> {
            List<ScoreBounds> arms = Stream.generate(() -> arm(design, sizes, rate))
                    .limit(design.arms)
                    .toList();
            return ArmPair.all(arms).stream().anyMatch(pair -> pair.winner() != 0);
        });

        assertThat(winners).allSatisfy((size, share) -> assertThat(share).isLessThanOrEqualTo(0.05));
    }

    /** For each size, the share of simulated studies, over all the rates, in which {@code event} happens. */
    private Map<Integer, Double> shares(
            String name, Design design, int runsOfSmall, BiPredicate<double[], Double> event) {
        Integer asked = Integer.getInteger("simulation.runs");
        Map<Integer, Double> shares = new TreeMap<>();
        for (int size : SIZES) {
            int runs = requireNonNullElse(asked, size < 1000 ? runsOfSmall : 200);
            double happened = 0;
            for (double rate : RATES) {
                for (int run = 0; run < runs; run++) {
                    happened += event.test(units(design, size), rate) ? 1 : 0;
                }
            }
            shares.put(size, happened / runs / RATES.length);
            if (asked != null) {
                System.out.printf(Locale.ROOT, "%s, %s, %d scenarios: %.3f%n", name, design, size, shares.get(size));
            }
        }
        return shares;
    }

    @ParameterizedTest
    @EnumSource(names = {"YES_OR_NO", "REPEATED", "REPEATED_IN_CLUSTERS"})
    void aWinnerStandsUnderEveryReadingOfTheUnknowns(Design design) {
        int winners = 0;
        for (int run = 0; run < 300; run++) {
            double[] sizes = units(design, random.nextInt(10, 60));
            double[][] marks = new double[3][];
            Arrays.setAll(marks, arm -> marks(sizes, random.nextDouble()));
            // Each unknown hides a miss of one arm in one unit of its own.
            Map<Integer, Integer> armOfUnit = new TreeMap<>();
            for (int draw = 0; draw < 6; draw++) {
                int unit = random.nextInt(sizes.length);
                int arm = random.nextInt(marks.length);
                if (marks[arm][unit] < sizes[unit]) {
                    armOfUnit.put(unit, arm);
                }
            }
            int every = (1 << armOfUnit.size()) - 1;
            List<ArmPair> reported = ArmPair.all(read(sizes, marks, armOfUnit, 0, every));
            for (int reading = 0; reading <= every; reading++) {
                List<ArmPair> filledIn = ArmPair.all(read(sizes, marks, armOfUnit, reading, reading));
                for (int pair = 0; pair < reported.size(); pair++) {
                    if (reported.get(pair).winner() != 0) {
                        winners++;
                        assertThat(filledIn.get(pair).winner())
                                .isEqualTo(reported.get(pair).winner());
                    }
                }
            }
        }
        assertThat(winners).as("winners put to the test").isGreaterThan(500);
    }

    @ParameterizedTest
    @CsvSource({"40,4,9", "100,10,15", "100,0,3", "10,1,4"})
    void theSuggestedSizeSettlesSuchAGapMostOfTheTimeWithoutBeingExtravagant(int scenarios, int losses, int wins) {
        int needed = (int) signs(scenarios, i -> i < losses ? -1 : i < losses + wins ? 1 : 0)
                .scenariosToSettle(scenarios, 1)
                .orElseThrow();

        long settled = Stream.generate(() -> signs(needed, i -> {
                    int drawn = random.nextInt(scenarios);
                    return drawn < losses ? -1 : drawn < losses + wins ? 1 : 0;
                }))
                .limit(400)
                .filter(contrast -> contrast.winner(contrast.p()) == 1)
                .count();

        assertThat(settled / 400.0).isBetween(0.75, 0.98);
    }

    private static ArmDifference signs(int scenarios, IntFunction<Integer> sign) {
        double[] sizes = new double[scenarios];
        double[] baseline = new double[scenarios];
        double[] arm = new double[scenarios];
        for (int i = 0; i < scenarios; i++) {
            int difference = sign.apply(i);
            sizes[i] = 1;
            baseline[i] = difference < 0 ? 1 : 0;
            arm[i] = difference > 0 ? 1 : 0;
        }
        return new ArmDifference(readings(sizes, baseline, baseline), readings(sizes, arm, arm));
    }

    /** The arms, with the unknowns whose bits are set counted as achieved in the low reading and in the high one. */
    private static List<ScoreBounds> read(
            double[] sizes, double[][] marks, Map<Integer, Integer> armOfUnit, int low, int high) {
        List<ScoreBounds> arms = new ArrayList<>();
        for (int arm = 0; arm < marks.length; arm++) {
            double[] lows = marks[arm].clone();
            double[] highs = marks[arm].clone();
            int bit = 0;
            for (Map.Entry<Integer, Integer> unknown : armOfUnit.entrySet()) {
                if (unknown.getValue() == arm) {
                    lows[unknown.getKey()] += low >> bit & 1;
                    highs[unknown.getKey()] += high >> bit & 1;
                }
                bit++;
            }
            arms.add(readings(sizes, lows, highs));
        }
        return arms;
    }

    /** How many judgments each unit holds, the scenarios falling into clusters of unequal sizes. */
    private double[] units(Design design, int scenarios) {
        double[] sizes = new double[scenarios];
        int units = 0;
        for (int left = scenarios; left > 0; units++) {
            int cluster = Math.min(left, 1 + random.nextInt(design.largestCluster));
            sizes[units] = cluster * design.repetitions;
            left -= cluster;
        }
        return Arrays.copyOf(sizes, units);
    }

    /** The unknowns hide misses more often than passes, as when hard scenarios time out. */
    private ScoreBounds arm(Design design, double[] sizes, double rate) {
        double[] low = marks(sizes, rate);
        double[] high = low.clone();
        for (int unit = 0; design.unknownRate > 0 && unit < sizes.length; unit++) {
            if (random.nextDouble() < design.unknownRate / (low[unit] == 0 ? 1 : 5)) {
                low[unit] = 0;
                high[unit] = sizes[unit];
            }
        }
        return readings(sizes, low, high);
    }

    /** Drawn from a Polya urn, so that the judgments of one unit have a correlation of a half. */
    private double[] marks(double[] sizes, double rate) {
        double[] sums = new double[sizes.length];
        for (int unit = 0; unit < sizes.length; unit++) {
            for (int drawn = 0; drawn < sizes[unit]; drawn++) {
                sums[unit] += random.nextDouble() * (1 + drawn) < rate + sums[unit] ? 1 : 0;
            }
        }
        return sums;
    }

    private static ScoreBounds readings(double[] sizes, double[] low, double[] high) {
        return new ScoreBounds(new WeightedSample(sizes, low), new WeightedSample(sizes, high));
    }
}
