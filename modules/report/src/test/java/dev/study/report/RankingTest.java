package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.report.internal.ReportFormats;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankingTest {
    @Test
    void itSaysWhichArmsCannotBeToldFromTheBest() {
        int[] right = {10, 90, 88, 10};
        Report report =
                new Studies(100, "a", "b", "c", "d").marked(trial -> trial.scenario() <= right[trial.arm() - 1]);

        assertThat(report.ranking())
                .containsExactly(
                        new Rank(1, "b", false),
                        new Rank(2, "c", false),
                        new Rank(3, "a", true),
                        new Rank(3, "d", true));
        assertThat(ReportFormats.text(report)).contains("Ranking", "cannot be told");
    }

    @Test
    void ofVeryManyArmsFewPairsAreTestedAndAllAreAdjustedFor() {
        String[] arms = IntStream.range(0, 500).mapToObj(arm -> "arm" + arm).toArray(String[]::new);
        Report report = new Studies(30, arms).marked(trial -> trial.arm() == 7);

        assertThat(report.comparisons()).hasSize(499 + 498);
        Comparison best = report.comparisons().get(5);
        assertThat(best.adjusted()).isEqualTo(best.p() * 124_750);
        assertThat(report.ranking().stream().filter(Rank::behind)).hasSize(499);
    }

    @Test
    void aGradingOfTheFirstFormatKeepsTheVerdictOfEveryPair() {
        var studies = new Studies(
                30, IntStream.range(0, 101).mapToObj(arm -> "arm" + arm).toArray(String[]::new));
        studies.rules = new ReportingRules(Scoring.JUDGMENTS, 1);

        Report report = studies.marked(trial -> trial.arm() <= 2);

        assertThat(report.comparisons())
                .hasSize(101 * 100 / 2)
                .filteredOn(pair -> pair.verdict() == Comparison.Verdict.WORSE)
                .hasSize(2 * 99);
    }

    @Test
    void aFactorIsNotCreditedWithAnotherKeysEffect() {
        // Only the second key matters, and one of the four combinations did not run.
        List<Manifest.Arm> arms = Stream.of("ax", "ay", "by")
                .map(name -> new Manifest.Arm(
                        name,
                        Json.object(),
                        List.of(
                                new Manifest.Level("s", "first", name.substring(0, 1)),
                                new Manifest.Level("s", "second", name.substring(1)))))
                .toList();
        StagedArms staged = new Studies(20, "ax", "ay", "by").staged();
        var whole = new ScoreMatrix(staged.names(), scenario -> scenario, null, true, staged.stages());
        for (int scenario = 1; scenario <= 20; scenario++) {
            for (int arm = 1; arm <= 3; arm++) {
                Verdict verdict = arm == 1 ? Verdict.UNSUCCESSFUL : Verdict.ACHIEVED;
                whole.add(new ScoredOutcome(new TrialId(1, scenario, arm), verdict, null, 0, 0), false);
            }
        }

        assertThat(FactorEffects.of(arms, whole, staged, null))
                .extracting(factor -> factor.comparisons().get(0).lower())
                .containsExactly(0.0, 1.0);
    }
}
