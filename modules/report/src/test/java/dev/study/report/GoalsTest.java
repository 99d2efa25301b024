package dev.study.report;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.study.grading.Gate;
import dev.study.grading.Judgment;
import dev.study.grading.Labelled;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import dev.study.report.GateResult.Outcome;
import dev.study.report.internal.ReportFormats;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Studies with several criteria for one goal. */
class GoalsTest {
    private static final ReportingRules FORMAT_1 = new ReportingRules(Scoring.JUDGMENTS, 1);

    private static Studies twoCriteria(int scenarios, String... arms) {
        var study = new Studies(scenarios, arms);
        study.criteria = List.of("right", "tidy");
        return study;
    }

    private static Verdict yes(boolean yes) {
        return yes ? ACHIEVED : UNSUCCESSFUL;
    }

    @Test
    void aGoalIsThreeValuedAndCriticalMissesAreStillCountedOneByOne() {
        Studies study = twoCriteria(9, "a");
        study.cluster = scenario -> "all";
        study.gates = List.of(new Gate("a", null, Gate.Kind.CRITICAL, null, BigDecimal.valueOf(6)));

        // Every pair of verdicts, once.
        Report report = study.judged((trial, criterion) -> {
            Verdict verdict = Verdict.values()[(trial.scenario() - 1) / (criterion.equals("right") ? 1 : 3) % 3];
            return new Judgment(trial, criterion, "answer", verdict, "state", "", List.of(), null, true);
        });

        assertThat(report.scores())
                .extracting(Score::achieved, Score::unsuccessful, Score::unknown, Score::critical)
                .containsExactly(tuple(1L, 5L, 3L, 6L));
        assertThat(report.metrics().clusters().get(0).scores().get(0).total()).isEqualTo(9);
        assertThat(report.gates())
                .extracting(GateResult::lower, GateResult::upper)
                .containsExactly(tuple(6.0, 12.0));
    }

    @Test
    void aComparisonFollowsTheScore() {
        Studies study = twoCriteria(20, "a", "b");

        Report report = study.judged((trial, criterion) ->
                Studies.judgment(trial, criterion, yes(trial.arm() == 2 && criterion.equals("tidy"))));

        assertThat(report.comparisons().get(0).upper()).isZero();
    }

    @Test
    void goalsThatWaitForALabelGiveNoScoreYet() {
        Report report = twoCriteria(5, "a")
                .judged((trial, criterion) ->
                        Studies.judgment(trial, criterion, criterion.equals("right") ? UNKNOWN : ACHIEVED));

        assertThat(ReportFormats.text(report)).startsWith("There is no score yet: all 5 goals are unknown.");
    }

    @Test
    void agreementAndTheCorrectedScoreStayByJudgment() {
        Studies study = twoCriteria(100, "a");
        study.randomHumanSample = true;
        study.labelled =
                trial -> List.of(new Labelled(trial, "right", ACHIEVED, trial.scenario() <= 20 ? ACHIEVED : null));

        Report report =
                study.judged((trial, criterion) -> Studies.judgment(trial, criterion, yes(criterion.equals("right"))));

        assertThat(report.scores().get(0).upper()).isZero();
        assertThat(report.agreement().get(0).items()).isEqualTo(20);
        assertThat(report.judged().get(0).corrected().lower()).isEqualTo(0.5);
        assertThat(ReportFormats.text(report)).contains("counting judgments and not goals");
    }

    @Test
    void theCriteriaAreAdjustedForTogetherExceptInFormat1() {
        Studies study = twoCriteria(6, "a", "b");
        assertThat(sixWinsOnOneCriterion(study))
                .extracting(Comparison::adjusted, Comparison::verdict)
                .containsExactly(2 * sixWinsOnOneCriterion(study).p(), Comparison.Verdict.UNDECIDED);

        study.rules = FORMAT_1;
        assertThat(sixWinsOnOneCriterion(study).verdict()).isEqualTo(Comparison.Verdict.BETTER);
    }

    private static Comparison sixWinsOnOneCriterion(Studies study) {
        Report report = study.judged((trial, criterion) ->
                Studies.judgment(trial, criterion, yes(trial.arm() == 2 || criterion.equals("right"))));
        return report.metrics().criteria().get(1).comparisons().get(0);
    }

    @Test
    void aGradingOfFormat1KeepsItsGatesOutcome() {
        var study = new Studies(5, "a", "b");
        study.gates = List.of(new Gate("b", null, Gate.Kind.NO_REGRESSION_FROM, "a", BigDecimal.ZERO));
        study.rules = FORMAT_1;

        assertThat(study.marked(trial -> trial.arm() == 1).gateOutcome()).contains(Outcome.PASSED);
    }
}
