package dev.study.report.internal.stats;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.study.testkit.Slow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded simulation of a biased judge. {@code -Dsimulation.runs} sets the number of studies in a cell. */
@Slow
class JudgeErrorCorrectionTest {
    private static final int RUNS = Integer.getInteger("simulation.runs", 1000);
    private static final int ITEMS = 1000;
    private static final NumericRange YES = new NumericRange(1, 1);
    private static final NumericRange NO = new NumericRange(0, 0);
    private static final NumericRange UNKNOWN = new NumericRange(0, 1);

    private final SplittableRandom random = new SplittableRandom(20_260_101);

    /** Within a unit, half of the items share one truth and one judge's mood. */
    private record Design(
            double rate, double sensitivity, double specificity, int perUnit, double unknown, int labels) {}

    private record Outcome(double covered, double width, double widthOfLabelsAlone, double coveredUncorrected) {}

    /** Each judge is 10 points off. */
    @ParameterizedTest
    @CsvSource({
        "0.5, 0.98, 0.78, 1, 0",
        "0.2, 0.98, 0.87, 1, 0",
        "0.8, 0.87, 0.98, 1, 0",
        "0.85, 1, 0.3333, 1, 0",
        "0.5, 0.98, 0.78, 5, 0",
        "0.5, 0.98, 0.78, 1, 0.1"
    })
    void aBiasedJudgeIsCorrectedAndStillNarrowsTheInterval(
            double rate, double sensitivity, double specificity, int perUnit, double unknown) {
        Outcome outcome = simulate(new Design(rate, sensitivity, specificity, perUnit, unknown, 100));

        assertThat(outcome.covered()).isGreaterThanOrEqualTo(0.93);
        assertThat(outcome.width()).isLessThan(outcome.widthOfLabelsAlone());
        assertThat(outcome.coveredUncorrected()).isLessThan(0.6);
    }

    @Test
    void aJudgeThatGuessesCostsLittle() {
        Outcome outcome = simulate(new Design(0.5, 0.6, 0.4, 1, 0, 100));

        assertThat(outcome.covered()).isGreaterThanOrEqualTo(0.93);
        assertThat(outcome.width()).isLessThan(1.06 * outcome.widthOfLabelsAlone());
    }

    @ParameterizedTest
    @CsvSource({
        "0.5, 0.98, 0.78, 1, 10",
        "0.5, 0.98, 0.78, 1, 30",
        "0.9, 1, 0, 1, 100",
        "0.02, 1, 0.9, 1, 100",
        "0.5, 0.98, 0.78, 25, 100"
    })
    void theIntervalHoldsWithFewLabelsFewClustersOrAnExtremeRate(
            double rate, double sensitivity, double specificity, int perUnit, int labels) {
        assertThat(simulate(new Design(rate, sensitivity, specificity, perUnit, 0, labels))
                        .covered())
                .isGreaterThanOrEqualTo(0.93);
    }

    @Test
    void withEveryItemLabelledByPeopleItIsTheirOwnInterval() {
        double[] truths = {1, 1, 0, 1, 0, 1, 1};
        var sample = new WeightedSample(filled(truths.length, 1), truths);
        var marks = new ScoreBounds(sample, sample);

        JudgeErrorCorrection found = JudgeErrorCorrection.of(
                marks,
                IntStream.range(0, truths.length)
                        .mapToObj(
                                i -> new JudgeErrorCorrection.Item(i, i % 2 == 0 ? YES : NO, truths[i] == 1 ? YES : NO))
                        .toList());

        assertThat(found.score().low()).isCloseTo(5.0 / 7, within(1e-12));
        assertThat(found.interval()).isEqualTo(marks.interval());
    }

    private Outcome simulate(Design design) {
        double[] sums = new double[4];
        int units = ITEMS / design.perUnit();
        double[] sizes = filled(units, design.perUnit());
        for (int run = 0; run < RUNS; run++) {
            List<JudgeErrorCorrection.Item> items = items(design, units);
            double[] low = new double[units];
            double[] high = new double[units];
            for (JudgeErrorCorrection.Item item : items) {
                NumericRange label = requireNonNullElse(item.human(), item.judge());
                low[item.unit()] += label.low();
                high[item.unit()] += label.high();
            }
            var marks = new ScoreBounds(new WeightedSample(sizes, low), new WeightedSample(sizes, high));
            NumericRange corrected = JudgeErrorCorrection.of(marks, items).interval();
            var labels = new WeightedSample(
                    filled(design.labels(), 1),
                    items.stream()
                            .filter(item -> item.human() != null)
                            .mapToDouble(item -> item.human().low())
                            .toArray());
            NumericRange alone = new ScoreBounds(labels, labels).interval();
            sums[0] += corrected.contains(design.rate()) ? 1 : 0;
            sums[1] += corrected.high() - corrected.low();
            sums[2] += alone.high() - alone.low();
            sums[3] += marks.interval().contains(design.rate()) ? 1 : 0;
        }
        var outcome = new Outcome(sums[0] / RUNS, sums[1] / RUNS, sums[2] / RUNS, sums[3] / RUNS);
        if (System.getProperty("simulation.runs") != null) {
            System.out.println(design + " " + outcome);
        }
        return outcome;
    }

    private List<JudgeErrorCorrection.Item> items(Design design, int units) {
        List<JudgeErrorCorrection.Item> items = new ArrayList<>(ITEMS);
        int toDraw = design.labels();
        for (int unit = 0; unit < units; unit++) {
            double sharedTruth = random.nextDouble();
            double sharedMood = random.nextDouble();
            for (int i = 0; i < design.perUnit(); i++) {
                boolean shares = random.nextBoolean();
                boolean truth = (shares ? sharedTruth : random.nextDouble()) < design.rate();
                boolean passed = (shares ? sharedMood : random.nextDouble())
                        < (truth ? design.sensitivity() : 1 - design.specificity());
                NumericRange judge = random.nextDouble() < design.unknown() ? UNKNOWN : passed ? YES : NO;
                boolean drawn = random.nextInt(ITEMS - items.size()) < toDraw;
                toDraw -= drawn ? 1 : 0;
                items.add(new JudgeErrorCorrection.Item(unit, judge, drawn ? truth ? YES : NO : null));
            }
        }
        return items;
    }

    private static double[] filled(int length, double value) {
        double[] values = new double[length];
        Arrays.fill(values, value);
        return values;
    }
}
