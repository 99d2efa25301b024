package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ScoresTest {
    private static final Failure DOWN = Failure.of(Cause.INFRASTRUCTURE, "HTTP 500");

    @Test
    void unknownsSpanTheScoreAndWidenItsInterval() {
        var study = new Studies(100, "a");
        study.attempt = trial -> trial.scenario() > 80 ? Studies.failed(trial, DOWN) : Studies.completed(trial);

        JsonNode score = Json.of(study.marked(trial -> trial.scenario() <= 60)).at("/scores/0");

        assertThat(score.toString())
                .startsWith(
                        "{\"arm\":\"a\",\"total\":100,\"achieved\":60,\"unsuccessful\":20,\"unknown\":20,\"critical\":0,"
                                + "\"lower\":0.6,\"upper\":0.8,\"coverage\":0.8,\"interval\":[");
        assertThat(score.at("/interval/0").doubleValue()).isCloseTo(0.502, within(0.0005));
        assertThat(score.at("/interval/1").doubleValue()).isCloseTo(0.867, within(0.0005));
    }

    @Test
    void copiesOfTrialsOrOfScenariosInAClusterNarrowNothing() {
        Interval once = new Studies(20, "a")
                .marked(trial -> trial.scenario() <= 12)
                .scores()
                .get(0)
                .interval();
        var repeated = new Studies(20, "a");
        repeated.repetitions = 7;
        var clustered = new Studies(100, "a");
        clustered.cluster = scenario -> "c" + scenario % 20;

        for (Report copied : List.of(
                repeated.marked(trial -> trial.scenario() <= 12),
                clustered.marked(trial -> trial.scenario() % 20 < 12))) {
            assertThat(copied.scores().get(0).interval().low()).isCloseTo(once.low(), within(1e-12));
            assertThat(copied.scores().get(0).interval().high()).isCloseTo(once.high(), within(1e-12));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aUniformResultStillHasAnInterval(boolean right) {
        Report report = new Studies(1, "a", "b").marked(trial -> right);

        Interval score = report.scores().get(0).interval();
        assertThat(score.high() - score.low()).isCloseTo(0.7935, within(0.0001));
        assertThat(report.comparisons().get(0).interval()).isEqualTo(new Interval(-1, 1));
        assertThat(report.comparisons().get(0).settle()).isEqualTo(new Comparison.Settle(false, null, null));
    }

    @Test
    void everyPairIsComparedWithTheEarlierArmAsBaseline() {
        int[] right = {30, 60, 32};

        Report report = new Studies(100, "a", "b", "c").marked(trial -> trial.scenario() <= right[trial.arm() - 1]);

        assertThat(report.comparisons())
                .extracting(Comparison::baseline, Comparison::arm, Comparison::lower, Comparison::verdict)
                .containsExactly(
                        tuple("a", "b", 0.3, Comparison.Verdict.BETTER),
                        tuple("a", "c", 0.02, Comparison.Verdict.UNDECIDED),
                        tuple("b", "c", -0.28, Comparison.Verdict.WORSE));
        assertThat(Json.of(report).at("/comparisons/0/verdict").stringValue()).isEqualTo("better");
    }

    @Test
    void unknownsInTheWayGiveTheCommandThatFillsThemIn() {
        var study = new Studies(100, "a", "b");
        study.study = "Bob's $study.yaml";
        study.path = "-out";
        study.profile = "ci";
        study.limit = 100;
        study.attempt = trial ->
                trial.arm() == 2 && trial.scenario() <= 20 ? Studies.failed(trial, DOWN) : Studies.completed(trial);

        Comparison comparison = study.marked(trial -> true).comparisons().get(0);

        assertThat(List.of(comparison.lower(), comparison.upper(), comparison.p()))
                .containsExactly(-0.2, 0.0, 1.0);
        assertThat(comparison.settle())
                .isEqualTo(new Comparison.Settle(
                        true, null, "study run 'Bob'\\''s $study.yaml' --reuse ./-out --profile ci --limit 100"));
    }

    @Test
    void reuseIsNotOfferedForAnArmsOwnFailures() {
        var study = new Studies(100, "a", "b");
        Failure crash = Failure.of(Cause.CRASH, "exit 3");
        study.attempt = trial ->
                trial.arm() == 2 && trial.scenario() <= 20 ? Studies.failed(trial, crash) : Studies.completed(trial);

        Report report = study.marked(trial -> true);

        assertThat(report.comparisons().get(0).settle()).isEqualTo(new Comparison.Settle(true, null, null));
        assertThat(report.unknowns())
                .extracting(Unknowns::kind, Unknowns::count)
                .containsExactly(tuple(Unknowns.Kind.FAILED, 20L));
    }

    @Test
    void aCriterionWithScoresIsMeasuredByTheirMean() {
        var study = new Studies(4, "a");
        study.criteria = List.of("style", "safe", "unused");

        Report report = study.judged((trial, criterion) -> switch (criterion) {
            case "style" ->
                trial.scenario() == 4
                        ? Studies.judgment(trial, criterion, Verdict.UNKNOWN)
                        : new Judgment(
                                trial, criterion, "answer", Verdict.ACHIEVED, "state", "", List.of(), 0.5, false);
            case "safe" ->
                trial.scenario() == 2
                        ? new Judgment(
                                trial, criterion, "answer", Verdict.UNSUCCESSFUL, "state", "", List.of(), null, true)
                        : null;
            default -> null;
        });

        assertThat(report.scores())
                .extracting(Score::total, Score::lower, Score::upper, Score::critical)
                .containsExactly(tuple(4L, 0.5, 0.75, 1L));
        assertThat(report.metrics().criteria())
                .extracting(
                        Metrics.Criterion::criterion,
                        Metrics.Criterion::scored,
                        metric -> metric.scores().get(0).lower(),
                        metric -> metric.scores().get(0).upper())
                .containsExactly(tuple("style", true, 0.375, 0.625), tuple("safe", false, 0.0, 0.0));
    }

    @Test
    void eachClusterHasItsOwnScores() {
        var study = new Studies(10, "a");
        study.cluster = scenario -> scenario % 5 == 0 ? "rare" : "common";

        assertThat(study.marked(trial -> trial.scenario() <= 5).metrics().clusters())
                .extracting(
                        Metrics.Cluster::cluster,
                        Metrics.Cluster::scenarios,
                        cluster -> cluster.scores().get(0).achieved())
                .containsExactly(tuple("common", 8, 4L), tuple("rare", 2, 1L));
    }

    @Test
    void aTryPassesOnlyWhenEveryCriterionIsAchieved() {
        var study = new Studies(2, "a", "b");
        study.repetitions = 2;
        study.criteria = List.of("one", "two");

        Report report = study.judged((trial, criterion) -> Studies.judgment(
                trial,
                criterion,
                trial.equals(new TrialId(2, 1, 2)) && criterion.equals("two") ? Verdict.UNKNOWN : Verdict.ACHIEVED));

        assertThat(report.repetitions())
                .containsExactly(
                        new Repetition("a", 1, 1, 1, 1, 1),
                        new Repetition("a", 2, 1, 1, 1, 1),
                        new Repetition("b", 1, 0.75, 0.75, 1, 1),
                        new Repetition("b", 2, 1, 0.5, 1, 1));
    }
}
