package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.grading.Gate;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.report.GateResult.Outcome;
import dev.study.report.internal.ReportFormats;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatesTest {
    /** Each arm's marks are written a letter to a scenario, in runs such as {@code 7y 1n 2?}. */
    private static Report report(Gate gate, String... arms) {
        List<String> marks = Stream.of(arms)
                .map(runs -> Stream.of(runs.split(" "))
                        .map(run ->
                                run.substring(run.length() - 1).repeat(Integer.parseInt(run, 0, run.length() - 1, 10)))
                        .collect(Collectors.joining()))
                .toList();
        var study = new Studies(marks.get(0).length(), Arrays.copyOf(new String[] {"a", "b", "c"}, arms.length));
        study.gates = List.of(gate);
        return study.judged((trial, criterion) -> {
            Verdict verdict =
                    Verdict.values()["yn?".indexOf(marks.get(trial.arm() - 1).charAt(trial.scenario() - 1))];
            return new Judgment(trial, criterion, "answer", verdict, "state", "", List.of(), null, true);
        });
    }

    private static Gate gate(String arm, Gate.Kind kind, String against, String figure) {
        return new Gate(arm, null, kind, against, new BigDecimal(figure));
    }

    @ParameterizedTest
    @CsvSource({
        "7y 1n 2?, 0.7, PASSED",
        "7y 1n 2?, 0.70000000000000001, UNDECIDED",
        "7y 1n 2?, 0.9, UNDECIDED",
        "7y 1n 2?, 0.91, FAILED",
        "7y 93n, 0.07, PASSED",
        "2y 1n, 0.6667, FAILED"
    })
    void atLeastIsExactAndReadsTheUnknownsBothWays(String marks, String floor, Outcome outcome) {
        assertThat(report(gate("a", Gate.Kind.AT_LEAST, null, floor), marks).gateOutcome())
                .contains(outcome);
    }

    @Test
    void aScoredCriterionIsGatedOnItsExactMeanAndTheWholeOnVerdicts() {
        var study = new Studies(10, "a");
        study.gates = List.of(
                new Gate("a", "right", Gate.Kind.AT_LEAST, null, new BigDecimal("0.1")),
                gate("a", Gate.Kind.AT_LEAST, null, "0.1"));

        Report report = study.judged((trial, criterion) ->
                new Judgment(trial, criterion, "answer", Verdict.UNSUCCESSFUL, "state", "", List.of(), 0.1, false));

        assertThat(report.gates()).extracting(GateResult::outcome).containsExactly(Outcome.PASSED, Outcome.FAILED);
        assertThat(report.gateOutcome()).contains(Outcome.FAILED);
    }

    @ParameterizedTest
    @CsvSource({"5y, 0, PASSED", "4y 1?, 0, UNDECIDED", "3y 1n 1?, 0, FAILED", "3y 1n 1?, 2, PASSED"})
    void criticalPassesOnlyWhenNotEvenTheUnknownsCouldBreachIt(String marks, String most, Outcome outcome) {
        assertThat(report(gate("a", Gate.Kind.CRITICAL, null, most), marks).gateOutcome())
                .contains(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "50y, 50y, PASSED",
        "50y, 47y 3n, PASSED",
        "50y, 49y 1?, PASSED",
        "40y 10n, 50y, PASSED",
        "50y, 40y 10n, FAILED",
        "50y, 40y 10?, UNDECIDED",
        "40y 10?, 40y 10n, UNDECIDED",
        "5y, 5n, UNDECIDED",
        "5y, 5y, PASSED",
        "6y, 6n, FAILED",
        "3y, 3?, UNDECIDED"
    })
    void noRegressionFailsOnWorseAndWaitsForUnknownsThatCouldHideIt(String old, String fresh, Outcome outcome) {
        assertThat(report(gate("b", Gate.Kind.NO_REGRESSION_FROM, "a", "0"), old, fresh)
                        .gateOutcome())
                .contains(outcome);
        assertThat(report(gate("a", Gate.Kind.NO_REGRESSION_FROM, "b", "0"), fresh, old)
                        .gateOutcome())
                .contains(outcome);
    }

    @Test
    void amongSeveralArmsAGateHasTheReportsOwnVerdict() {
        Report report = report(gate("c", Gate.Kind.NO_REGRESSION_FROM, "a", "0"), "50y", "50y", "44y 6n");

        assertThat(report.gates().get(0).comparison())
                .isEqualTo(report.comparisons().get(1));
        assertThat(ReportFormats.text(report))
                .contains("c against a is undecided: the interval excludes 0, but the adjusted p is 0.094");
    }

    @ParameterizedTest
    @CsvSource({"500y, 500y, PASSED", "20y, 20y, UNDECIDED", "500y, 450y 50n, FAILED", "500y, 450y 50?, UNDECIDED"})
    void notWorseThanNeedsTheWholeIntervalOnOneSideOfTheMargin(String old, String fresh, Outcome outcome) {
        assertThat(report(gate("b", Gate.Kind.NOT_WORSE_THAN, "a", "0.02"), old, fresh)
                        .gateOutcome())
                .contains(outcome);
    }

    @Test
    void aStoredArmThatWasNotGivenDecidesNothing() {
        assertThat(report(gate("a", Gate.Kind.NO_REGRESSION_FROM, "baseline/a", "0"), "9y")
                        .gateOutcome())
                .contains(Outcome.UNDECIDED);
    }

    @Test
    void aScoreJustUnderItsFloorIsNotRoundedUpToIt() {
        assertThat(ReportFormats.text(report(gate("a", Gate.Kind.AT_LEAST, null, "0.667"), "2y 1n")))
                .containsPattern("failed +a scores at least 66.7% +66.666667%")
                .contains("\nGates: 1 failed.\n");
    }

    @Test
    void anUndecidedVerdictBesideAnIntervalThatExcludesZeroSaysWhy() {
        Report report = report(gate("a", Gate.Kind.AT_LEAST, null, "0"), "15y 5n 80y", "1y 14n 85y");

        assertThat(report.comparisons().get(0).interval().high()).isNegative();
        assertThat(ReportFormats.text(report)).contains("Verdict: undecided: the interval excludes 0, but p is 0.0");
    }
}
