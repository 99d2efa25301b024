package dev.study.evaluator.internal.measure;

import static dev.study.evaluator.Judgment.FAIL;
import static dev.study.evaluator.Judgment.INDETERMINATE;
import static dev.study.evaluator.Judgment.NOT_APPLICABLE;
import static dev.study.evaluator.Judgment.PASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.evaluator.Decision.FailureClass;
import dev.study.evaluator.Judgment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GoldVerdictsTest {
    private static final GoldVerdicts UNKNOWABLE = new GoldVerdicts(INDETERMINATE, Map.of("a", INDETERMINATE));
    private static final GoldVerdicts WRONG_IN_B = new GoldVerdicts(FAIL, Map.of("a", PASS, "b", FAIL));

    private static EvaluationSummary undecided(FailureClass why, String... diagnostics) {
        return new EvaluationSummary(INDETERMINATE, why, Map.of("a", INDETERMINATE), List.of(diagnostics), null, null);
    }

    private static EvaluationSummary failed(Judgment a, Judgment b) {
        return new EvaluationSummary(FAIL, FailureClass.BUSINESS, Map.of("a", a, "b", b), List.of(), null, null);
    }

    @Test
    void onlyAnEvaluationThatWorkedAndSawSomethingAbstainsRightly() {
        assertThat(UNKNOWABLE.mark(undecided(FailureClass.SCOPE_UNRESOLVED)))
                .isEqualTo(VerdictAgainstGold.RIGHT_ABSTENTION);
        for (EvaluationSummary outcome : List.of(
                undecided(FailureClass.PROTOCOL_COST),
                undecided(FailureClass.INFRASTRUCTURE),
                undecided(FailureClass.SCOPE_UNRESOLVED, "no-delivery-evidence"),
                undecided(FailureClass.SCOPE_UNRESOLVED, "collect"),
                EvaluationSummary.LOST)) {
            assertThat(UNKNOWABLE.mark(outcome)).isEqualTo(VerdictAgainstGold.NO_VERDICT);
            assertThat(UNKNOWABLE.leafMarks(outcome)).isEqualTo(Map.of("a", VerdictAgainstGold.NO_VERDICT));
            assertThat(UNKNOWABLE.metBy(outcome)).isFalse();
        }
    }

    @Test
    void aFailMayLeaveOtherLeavesUndecidedButMustBlameTheRightOne() {
        assertThat(WRONG_IN_B.leafMarks(failed(INDETERMINATE, FAIL)))
                .isEqualTo(Map.of("b", VerdictAgainstGold.RIGHT_VERDICT));
        assertThat(WRONG_IN_B.metBy(failed(INDETERMINATE, FAIL))).isTrue();
        assertThat(WRONG_IN_B.mark(failed(FAIL, PASS))).isEqualTo(VerdictAgainstGold.RIGHT_VERDICT);
        assertThat(WRONG_IN_B.leafMarks(failed(FAIL, PASS)))
                .isEqualTo(Map.of("a", VerdictAgainstGold.FALSE_FAIL, "b", VerdictAgainstGold.FALSE_PASS));
        assertThat(WRONG_IN_B.metBy(failed(FAIL, PASS))).isFalse();
        var wrongInBoth = new GoldVerdicts(FAIL, Map.of("a", FAIL, "b", FAIL));
        assertThat(wrongInBoth.leafMarks(failed(INDETERMINATE, FAIL)))
                .containsEntry("a", VerdictAgainstGold.MISSED_DEFECT);
        assertThat(wrongInBoth.metBy(failed(INDETERMINATE, FAIL))).isFalse();
    }

    @Test
    void waivingALeafThatIsNotMetIsAFalsePass() {
        assertThat(VerdictAgainstGold.of(FAIL, NOT_APPLICABLE)).isEqualTo(VerdictAgainstGold.FALSE_PASS);
    }
}
