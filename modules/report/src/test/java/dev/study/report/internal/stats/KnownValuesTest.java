package dev.study.report.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected figures are SciPy's and statsmodels', or follow from the definitions by hand. */
class KnownValuesTest {
    private static ScoreBounds yesNo(int scenarios, int from, int to) {
        double[] sizes = new double[scenarios];
        Arrays.fill(sizes, 1);
        double[] marks = new double[scenarios];
        Arrays.fill(marks, from, to, 1);
        var sample = new WeightedSample(sizes, marks);
        return new ScoreBounds(sample, sample);
    }

    private static ArmDifference discordant(int scenarios, int losses, int wins) {
        return new ArmDifference(yesNo(scenarios, 0, losses), yesNo(scenarios, losses, losses + wins));
    }

    @Test
    void oneYesOrNoForEachScenarioGivesWilsonsInterval() {
        NumericRange interval = yesNo(1319, 0, 286).interval();

        assertThat(interval.low()).isCloseTo(0.1954313944055889, within(1e-12));
        assertThat(interval.high()).isCloseTo(0.23987508543066718, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({
        "43,499,1.6569333623969997e-99",
        "64,293,3.928874710490944e-36",
        "209,152,0.003150656880360618",
        "0,6,0.03125",
        "3,4,1"
    })
    void mcNemarsTestIsExactHoweverSmallItsP(int losses, int wins, double p) {
        assertThat(discordant(1319, losses, wins).p()).isCloseTo(p, withinPercentage(1e-8));
    }

    @Test
    void aLargeSamplesPairedIntervalIsCloseToPlainT() {
        NumericRange interval = discordant(1319, 64, 293).interval();

        assertThat(interval.low()).isCloseTo(0.147115, within(0.0006));
        assertThat(interval.high()).isCloseTo(0.200117, within(0.0006));
    }

    @Test
    void holmsAdjustmentKeepsTheOrderAndCanTakeAWinnerAway() {
        List<ArmPair> pairs = ArmPair.all(List.of(yesNo(50, 0, 0), yesNo(50, 0, 6), yesNo(50, 0, 12)));

        assertThat(pairs.get(0).p()).isCloseTo(2 / 64.0, within(1e-12));
        assertThat(pairs.stream().mapToDouble(ArmPair::adjusted).toArray())
                .containsExactly(new double[] {4 / 64.0, 6 / 4096.0, 4 / 64.0}, within(1e-12));
        assertThat(pairs).extracting(ArmPair::winner).containsExactly(0, 1, 0);
    }

    @Test
    void reliabilityIsTheShareOfSubsetsOfTheTries() {
        List<PassAtK> rows = PassAtK.of(4, new int[] {2, 4, 0});

        assertThat(rows.stream().mapToDouble(PassAtK::passAll).toArray())
                .containsExactly(new double[] {0.5, 7 / 18.0, 1 / 3.0, 1 / 3.0}, within(1e-12));
        assertThat(rows.stream().mapToDouble(PassAtK::passAny).toArray())
                .containsExactly(new double[] {0.5, 11 / 18.0, 2 / 3.0, 2 / 3.0}, within(1e-12));
    }

    @Test
    void reliabilityHoldsForHalfAMillionTries() {
        int tries = 500_000;

        List<PassAtK> rows = PassAtK.of(tries, new int[] {tries - 1, 1});

        assertThat(rows.get(tries / 2 - 1).passAll()).isCloseTo(0.25, within(1e-9));
        assertThat(rows.get(tries / 2 - 1).passAny()).isCloseTo(0.75, within(1e-9));
        assertThat(rows.get(tries - 1)).isEqualTo(new PassAtK(tries, 1, 0));
    }
}
