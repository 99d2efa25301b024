package dev.study.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.grading.Gate;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Scale;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.report.GateResult.Outcome;
import dev.study.report.internal.ReportFormats;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class MeasuresTest {
    private static final Scale STARS = new Scale(1, 5);

    private static Judgment rating(TrialId trial, String criterion, Double score) {
        return new Judgment(
                trial,
                criterion,
                "answer",
                score == null ? Verdict.UNKNOWN : Verdict.MEASURED,
                "state",
                "",
                List.of(),
                score,
                false);
    }

    private static Report rated(int scenarios, Function<TrialId, Double> score, Gate... gates) {
        var study = new Studies(scenarios, "old", "new");
        study.rules =
                new ReportingRules(Scoring.GOALS, Grading.FORMAT, Map.of("right", STARS), Set.of("right"), "right");
        study.gates = List.of(gates);
        return study.judged((trial, criterion) -> rating(trial, criterion, score.apply(trial)));
    }

    private static Gate gate(Gate.Kind kind, String figure) {
        return new Gate("new", null, kind, kind == Gate.Kind.AT_LEAST ? null : "old", new BigDecimal(figure), STARS);
    }

    @Test
    void theOnlyMeasureIsTheHeadlineInItsOwnUnits() {
        Report report =
                rated(20, trial -> trial.arm() == 1 ? 1.0 : 4 + trial.scenario() % 2, gate(Gate.Kind.AT_LEAST, "4.5"));

        assertThat(report.scores())
                .extracting(Score::lower, Score::unsuccessful, Score::unknown)
                .containsExactly(tuple(1.0, 0L, 0L), tuple(4.5, 0L, 0L));
        assertThat(report.comparisons())
                .extracting(Comparison::lower, Comparison::wins, Comparison::ties, Comparison::losses)
                .containsExactly(tuple(3.5, 20, 0, 0));
        assertThat(report.gateOutcome()).contains(Outcome.PASSED);
        assertThat(ReportFormats.text(report))
                .contains(
                        "by right, new did better than old, scoring 4.50 against 1.00",
                        "20/0/0",
                        "new scores at least 4.5 ")
                .doesNotContain("points");
    }

    @Test
    void anUnknownRatingMayBeEitherEndOfTheScale() {
        Report report =
                rated(4, trial -> trial.scenario() == 1 ? null : Double.valueOf(3), gate(Gate.Kind.AT_LEAST, "3"));

        assertThat(report.scores().get(1))
                .extracting(Score::lower, Score::upper)
                .containsExactly(2.5, 3.5);
        assertThat(report.gates().get(0).settle().unknowns()).isTrue();
    }

    @Test
    void aMeasureDecidesNoGoal() {
        var study = new Studies(4, "a");
        study.criteria = List.of("style", "right");
        study.rules = new ReportingRules(Scoring.GOALS, Grading.FORMAT, Map.of("style", STARS), Set.of("style"), null);

        Report report = study.judged((trial, criterion) -> criterion.equals("style")
                ? rating(trial, criterion, trial.scenario() == 1 ? null : 1.0)
                : Studies.judgment(trial, criterion, Verdict.ACHIEVED));

        assertThat(report.scores().get(0).lower()).isEqualTo(1);
        assertThat(report.repetitions().get(0).passAll()).isEqualTo(1);
    }

    @Test
    void aLossOnEveryRowNeverPasses() {
        Gate gate = gate(Gate.Kind.NO_REGRESSION_FROM, "0");

        assertThat(rated(30, trial -> trial.arm() == 1 ? 4.9 : 4.89, gate).gateOutcome())
                .contains(Outcome.FAILED);
        assertThat(rated(30, trial -> trial.arm() == 1 ? 4.9 : trial.scenario() == 1 ? 1 : 4.89, gate)
                        .gateOutcome())
                .contains(Outcome.UNDECIDED);
    }

    @Test
    void roundingIsNoLoss() {
        assertThat(rated(30, trial -> trial.arm() == 1 ? Math.nextUp(3.3) : 3.3)
                        .comparisons()
                        .get(0)
                        .ties())
                .isEqualTo(30);
    }

    @Test
    void anUndecidedGateNamesASizeThatSettlesIt() {
        for (Gate gate : List.of(gate(Gate.Kind.NOT_WORSE_THAN, "0.2"), gate(Gate.Kind.NO_REGRESSION_FROM, "0"))) {
            Function<TrialId, Double> score = trial -> trial.arm() == 1 ? 4 : 3.95;
            Report few = rated(4, score, gate);
            long needed = few.gates().get(0).settle().scenarios();

            assertThat(ReportFormats.text(few))
                    .contains("about " + needed + " scenarios in all would settle this gate");
            assertThat(rated((int) needed, score, gate).gates().get(0).outcome())
                    .isNotEqualTo(Outcome.UNDECIDED);
            assertThat(rated((int) needed / 2, score, gate).gateOutcome()).contains(Outcome.UNDECIDED);
        }
    }

    @Test
    void classesHaveTheirFiguresAndTheirMatrix() {
        List<String> given = List.of("spam", "spam", "ham", "maybe", "ham", "spam");

        Report report = new Studies(6, "a").judged((trial, criterion) -> {
            var classes = new Judgment.Classes(trial.scenario() <= 4 ? "spam" : "ham", given.get(trial.scenario() - 1));
            Verdict verdict = classes.expected().equals(classes.given()) ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL;
            return new Judgment(trial, criterion, "answer", verdict, "state", "", List.of(), null, false, classes);
        });

        Classification found = report.metrics().criteria().get(0).classes().get(0);
        assertThat(found.macroF1()).isCloseTo((4 / 7.0 + 0.5) / 2, within(1e-12));
        assertThat(found.confusion().get("spam")).isEqualTo(Map.of("spam", 2L, "ham", 1L, "(other)", 1L));
        assertThat(ReportFormats.text(report)).containsPattern("spam +66.7% +50.0% +57.1% +1 +2 +1");
    }

    @Test
    void slicesAreAdjustedTogetherAndChangeNoOtherFigure() {
        var study = new Studies(12, "a", "b");
        Report plain = study.marked(trial -> trial.arm() == 2);
        study.slice = scenario -> Json.object().put("by", scenario <= 6 ? "de" : scenario == 12 ? " EN" : "en");

        Report sliced = study.marked(trial -> trial.arm() == 2);

        assertThat(sliced.slices())
                .extracting(Slice::value, slice -> slice.comparisons().get(0).verdict())
                .containsExactly(tuple("de", Comparison.Verdict.UNDECIDED), tuple("en", Comparison.Verdict.UNDECIDED));
        assertThat(sliced.slices().get(0).comparisons().get(0).p()).isLessThan(0.05);
        assertThat(sliced).usingRecursiveComparison().ignoringFields("slices").isEqualTo(plain);
    }
}
