package dev.study.evaluator.internal.rules;

import static dev.study.evaluator.Judgment.FAIL;
import static dev.study.evaluator.Judgment.INDETERMINATE;
import static dev.study.evaluator.Judgment.NOT_APPLICABLE;
import static dev.study.evaluator.Judgment.PASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Defect;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation.Applicability;
import dev.study.evaluator.internal.rules.Obligation.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DecisionBuilderTest {
    private static Obligation node(String id, Kind kind, String... children) {
        return new Obligation(id, kind, List.of(children), "spec", null, null, false, null);
    }

    private static Obligation leaf(String id) {
        return node(id, Kind.LEAF);
    }

    private static DecisionBuilder builder(List<Diagnostic> bars, Map<String, Judgment> leaves, Obligation... all) {
        List<Assessment> assessed = leaves.entrySet().stream()
                .map(leaf -> new Assessment(leaf.getKey(), leaf.getValue(), "saw " + leaf.getKey(), List.of("obs:1")))
                .toList();
        return new DecisionBuilder(new ObligationGraph(List.of(all)), assessed, bars);
    }

    private static Decision decide(DecisionBuilder builder, EvaluationEnding ending, ObligationGroup... groups) {
        return builder.decide(
                ending,
                List.of(),
                List.of(groups),
                new Decision.Identities("", "", Map.of(), ""),
                new Decision.Cost(0, 0, 0, 0, 0L, 0L, 0L, null, List.of()));
    }

    private static Decision completed(Map<String, Judgment> leaves, Obligation... all) {
        return decide(builder(List.of(), leaves, all), EvaluationEnding.COMPLETED);
    }

    @ParameterizedTest
    @EnumSource
    void aPassNeedsCompletedWorkAndAFailOutlastsOnlyALackOfTimeOrBudget(EvaluationEnding ending) {
        boolean failStands = Set.of(
                        EvaluationEnding.COMPLETED, EvaluationEnding.OUT_OF_TIME, EvaluationEnding.UNADMITTED)
                .contains(ending);

        Decision passing = decide(builder(List.of(), Map.of("a", PASS), leaf("a")), ending);
        Decision failing = decide(builder(List.of(), Map.of("a", FAIL), leaf("a")), ending);

        assertThat(passing.judgment()).isEqualTo(ending == EvaluationEnding.COMPLETED ? PASS : INDETERMINATE);
        assertThat(failing.judgment()).isEqualTo(failStands ? FAIL : INDETERMINATE);
        assertThat(failing.findings()).hasSize(failStands ? 1 : 0);
    }

    @Test
    void aFailedAlternativeIsNoFindingWhenAnotherPasses() {
        Decision decision = completed(
                Map.of("a", FAIL, "b", PASS, "c", FAIL),
                node("root", Kind.ALL, "either", "c"),
                node("either", Kind.ANY, "a", "b"),
                leaf("a"),
                leaf("b"),
                leaf("c"));

        assertThat(decision.findings())
                .containsExactly(new Defect("f1", List.of("c", "root"), "saw c", List.of("obs:1")));
    }

    @Test
    void anOpenDecisionNamesWhatKeepsItOpenAndNothingElse() {
        Decision decision = completed(
                Map.of("a", PASS, "inner", PASS),
                node("either", Kind.ANY, "a", "spare"),
                leaf("a"),
                leaf("spare"),
                leaf("unchecked"),
                node("maybe", Kind.CONDITIONAL, "inner"),
                leaf("inner"));

        assertThat(decision.diagnostics())
                .map(Diagnostic::message)
                .containsExactly("unchecked: it was not checked", "maybe: whether it applies is not known");
    }

    @Test
    void whereNothingAppliesNothingPasses() {
        var waived = new Obligation(
                "c", Kind.CONDITIONAL, List.of("a"), "spec", null, null, false, new Applicability(false, "no server"));

        Decision decision = completed(Map.of("a", PASS), waived, leaf("a"));

        assertThat(decision.judgment()).isEqualTo(INDETERMINATE);
        assertThat(decision.diagnostics()).map(Diagnostic::code).containsExactly("nothing-applies");
        assertThat(decision.obligations()).contains(new Assessment("c", NOT_APPLICABLE, "no server", List.of()));
    }

    @Test
    void aBarKeepsBackAPassAndIsGivenAsTheReason() {
        Decision decision = decide(
                builder(List.of(DecisionBuilder.COVERAGE_UNKNOWN), Map.of("a", PASS), leaf("a")),
                EvaluationEnding.COMPLETED);

        assertThat(decision.judgment()).isEqualTo(INDETERMINATE);
        assertThat(decision.diagnostics()).containsExactly(DecisionBuilder.COVERAGE_UNKNOWN);
    }

    @Test
    void aPassingGroupDoesNotHideAFailureOutsideIt() {
        Decision decision = decide(
                builder(List.of(), Map.of("a", PASS, "b", FAIL), leaf("a"), leaf("b")),
                EvaluationEnding.COMPLETED,
                new ObligationGroup("g", "Group", List.of("a")));

        assertThat(decision.groups()).containsExactly(new Decision.Group("g", "Group", List.of("a"), PASS));
        assertThat(decision.judgment()).isEqualTo(FAIL);
    }
}
