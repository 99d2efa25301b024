package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Manifest;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.report.internal.ReportFormats;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextReportTest {
    private static List<String> lines(Report report) {
        return ReportFormats.text(report).lines().toList();
    }

    /** Each arm gets so many of the first of 100 scenarios right. */
    private static List<String> scoring(int... right) {
        String[] arms = Arrays.copyOf(new String[] {"a", "b", "c"}, right.length);
        return lines(new Studies(100, arms).marked(trial -> trial.scenario() <= right[trial.arm() - 1]));
    }

    @Test
    void ofVeryManyPairsOnlyTheFirstAreListed() {
        String[] arms = IntStream.range(0, 40).mapToObj(arm -> "arm" + arm).toArray(String[]::new);
        Report report = new Studies(2, arms).marked(trial -> true);

        assertThat(report.comparisons()).hasSize(780);
        assertThat(lines(report)).contains("  The JSON report has 741 more.").hasSizeLessThan(120);
    }

    @Test
    void aWinnerIsNamedFirstAndLast() {
        assertThat(String.join("\n", scoring(80, 60))).isEqualTo("""
                On 100 scenarios, a did better than b, scoring 80.0% against 60.0%.

                Scores
                  arm  score    95% interval  achieved  unsuccessful  unknown
                  a    80.0%  71.1% to 86.7%        80            20        0
                  b    60.0%  50.2% to 69.1%        60            40        0

                Comparisons, in percentage points
                  arm  against    gap    95% interval       p  verdict
                  b    a        -20.0  -27.9 to -11.3  <0.001  worse

                Verdict: a is better than b, by 11.3 to 27.9 points (95% interval).
                Result: study-results/abc""");
    }

    @Test
    void aSmallGapNamesNoWinnerAndSaysWhatWouldSettleIt() {
        List<String> lines = scoring(60, 63);

        assertThat(lines.get(0))
                .isEqualTo("On 100 scenarios, neither arm is shown to be better: a scored 60.0% and b scored 63.0%.");
        assertThat(lines)
                .anyMatch(line -> line.matches("Verdict: undecided; about \\d+0 scenarios in all would settle .*"));
    }

    @Test
    void theBestOfManyMustBeatEveryOther() {
        assertThat(scoring(20, 80, 50).get(0)).contains("b did better than each of the other 2 arms");
        assertThat(scoring(20, 80, 79).get(0))
                .contains("none of the 3 arms is shown to be the best", "is not shown to be better than c.");
    }

    @Test
    void oneArmGetsItsInterval() {
        assertThat(scoring(60))
                .startsWith("On 100 scenarios, a scored 60.0%.")
                .contains("Verdict: on scenarios like these, expect a to score 50.2% to 69.1% (95% interval).");
    }

    @Test
    void nearlyAllIsNotAllAndNearlyNoneIsNotNone() {
        Report report = new Studies(2500, "a", "b").marked(trial -> (trial.scenario() == 1) == (trial.arm() == 2));

        assertThat(lines(report).get(0)).endsWith("scoring 99.96% against 0.04%.");
    }

    @Test
    void withoutADecidedJudgmentThereIsNoScore() {
        Report report = new Studies(5, "a", "b")
                .judged((trial, criterion) -> new Judgment(
                        trial,
                        criterion,
                        "answer",
                        Verdict.UNKNOWN,
                        "semantic",
                        "no label yet",
                        List.of(),
                        null,
                        false));

        assertThat(lines(report))
                .startsWith("There is no score yet: all 10 judgments are unknown.")
                .contains("    r1-s1-a1, right: no label yet")
                .noneMatch(line -> line.contains("--reuse"));
    }

    @Test
    void theLeadShowsUnknownsAndTheEndSaysHowToFillThemIn() {
        var study = new Studies(100, "a", "b");
        study.attempt = trial -> trial.arm() == 2 && trial.scenario() <= 20
                ? Studies.failed(trial, Failure.of(Cause.INFRASTRUCTURE, "HTTP 500"))
                : Studies.completed(trial);

        List<String> lines = lines(study.marked(trial -> true));

        assertThat(lines.get(0)).endsWith("a scored 100% and b scored 80.0% to 100% (20 of 100 unknown).");
        assertThat(lines)
                .containsSubsequence(
                        "    r1-s1-a2: HTTP 500",
                        "    study run study.yaml --reuse study-results/abc",
                        "Verdict: undecided, with 20 unknowns in the way.");
    }

    @Test
    void theLeadNamesCappedRepliesThatWereGradedAllTheSame() {
        var study = new Studies(10, "a");
        study.calls = trial -> List.of(
                Studies.call(Source.LIVE, false, Studies.usage(1, 1, null, trial.scenario() <= 3, Map.of()), 5));

        assertThat(lines(study.marked(trial -> true)).get(0))
                .endsWith("; 3 replies were cut off at the output cap and graded as they were (raise room.output).");
    }

    @Test
    void aLongCrashKeepsItsLastWordsAndSaysHowToCountIt() {
        var study = new Studies(2, "a");
        String trace = "exit 1\n" + "  File agent.py\n".repeat(500) + "KeyError: 'q'\n";
        study.attempt = trial -> Studies.failed(trial, Failure.of(Cause.CRASH, trace));

        assertThat(lines(study.marked(trial -> true)))
                .anyMatch(line -> line.matches("    r1-s1-a1: exit 1 \\| .{1,400} \\| KeyError: 'q'"))
                .contains("    failures: {crash: unsuccessful}");
    }

    @Test
    void aCostThatIncludesCeilingsIsShownAsAnUpperBound() {
        var study = new Studies(3, "a");
        study.calls = trial -> List.of(Studies.call(Source.LIVE, true, Usage.UNKNOWN, 5));

        assertThat(ReportFormats.text(study.marked(trial -> true)))
                .contains("unknown  up to $0.30", "3 calls reported no usage");
    }

    @Test
    void whatCameFromElsewhereIsSaid() {
        var study = new Studies(4, "a");
        study.limit = 4;
        study.replay = new Manifest.Replay("recorded", "seal", Map.of(), true);
        study.attempt = trial -> Studies.completed(
                trial,
                true,
                trial.scenario() == 4,
                trial.scenario() <= 2 ? new Attempt.Origin("older", trial, "2025-05-05T00:00:00Z") : null);

        assertThat(ReportFormats.text(study.marked(trial -> true)))
                .contains(
                        "On a sample of 4 scenarios",
                        "replayed from result recorded",
                        "2 trials reused from result older, created 2025-05-05T00:00:00Z",
                        "1 resumed trial diverged",
                        "4 trials unmetered");
    }

    @Test
    void namesAndMessagesCannotDriveTheTerminalOrForgeALine() {
        String hostile = "\u001b[2J%s\r\nVerdict: forged";
        var study = new Studies(4, hostile, "b");
        study.criteria = List.of(hostile, "other");
        study.cluster = scenario -> hostile;
        study.path = hostile;
        study.attempt = trial -> trial.scenario() == 1
                ? Studies.failed(trial, Failure.of(Cause.CRASH, hostile))
                : Studies.completed(trial);

        String text = ReportFormats.text(study.marked(trial -> true));

        assertThat(text).doesNotContain("\u001b", "\r").containsOnlyOnce("\nVerdict:");
    }
}
