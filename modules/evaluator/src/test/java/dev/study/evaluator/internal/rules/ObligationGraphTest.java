package dev.study.evaluator.internal.rules;

import static dev.study.evaluator.Judgment.FAIL;
import static dev.study.evaluator.Judgment.INDETERMINATE;
import static dev.study.evaluator.Judgment.NOT_APPLICABLE;
import static dev.study.evaluator.Judgment.PASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.Obligation.Applicability;
import dev.study.evaluator.internal.rules.Obligation.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObligationGraphTest {
    private static Obligation node(String id, Kind kind, String... children) {
        return new Obligation(id, kind, List.of(children), "spec", null, null, false, null);
    }

    private static Obligation leaf(String id) {
        return node(id, Kind.LEAF);
    }

    private static Obligation conditional(String id, boolean applicable, String... children) {
        return new Obligation(
                id,
                Kind.CONDITIONAL,
                List.of(children),
                "spec",
                null,
                null,
                false,
                new Applicability(applicable, "why"));
    }

    private static Judgment verdict(ObligationGraph graph, Map<String, Judgment> leaves) {
        return graph.verdict(graph.fold(leaves));
    }

    private static Decision decide(
            ObligationGraph graph, Map<String, Judgment> leaves, boolean complete, EvaluationEnding ending) {
        List<Decision.Assessment> assessed = leaves.entrySet().stream()
                .map(leaf -> new Decision.Assessment(leaf.getKey(), leaf.getValue(), "seen", List.of("obs:1")))
                .toList();
        return new DecisionBuilder(graph, assessed, complete ? List.of() : List.of(DecisionBuilder.COVERAGE_UNKNOWN))
                .decide(
                        ending,
                        List.of(),
                        List.of(),
                        new Decision.Identities("", "", Map.of(), ""),
                        new Decision.Cost(0, 0, 0, 0, 0L, 0L, 0L, null, List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "PASS, PASS, PASS, PASS",
        "PASS, FAIL, FAIL, PASS",
        "PASS, INDETERMINATE, INDETERMINATE, PASS",
        "FAIL, INDETERMINATE, FAIL, INDETERMINATE",
        "FAIL, FAIL, FAIL, FAIL",
        "PASS, NOT_APPLICABLE, INDETERMINATE, PASS"
    })
    void foldsInThreeValuesAndWaivesNoLeaf(Judgment a, Judgment b, Judgment all, Judgment any) {
        Map<String, Judgment> leaves = Map.of("a", a, "b", b);

        assertThat(verdict(new ObligationGraph(List.of(node("r", Kind.ALL, "a", "b"), leaf("a"), leaf("b"))), leaves))
                .isEqualTo(all);
        assertThat(verdict(new ObligationGraph(List.of(node("r", Kind.ANY, "a", "b"), leaf("a"), leaf("b"))), leaves))
                .isEqualTo(any);
    }

    @Test
    void whatDoesNotApplyIsLeftOutAndIsNeverAWitness() {
        var graph = new ObligationGraph(List.of(
                node("r", Kind.ANY, "wrapped", "b"),
                node("wrapped", Kind.ALL, "c"),
                conditional("c", false, "a"),
                leaf("a"),
                leaf("b")));

        assertThat(graph.fold(Map.of("a", PASS, "b", FAIL)))
                .containsEntry("r", FAIL)
                .containsEntry("a", NOT_APPLICABLE);
        assertThat(verdict(
                        new ObligationGraph(List.of(conditional("c", false, "a"), leaf("a"), leaf("b"))),
                        Map.of("a", FAIL, "b", PASS)))
                .isEqualTo(PASS);
        assertThat(verdict(new ObligationGraph(List.of(conditional("c", false, "a"), leaf("a"))), Map.of("a", PASS)))
                .isEqualTo(INDETERMINATE);
    }

    @Test
    void aConditionalDecidesOnlyOnceItIsKnownToApply() {
        assertThat(verdict(new ObligationGraph(List.of(conditional("c", true, "a"), leaf("a"))), Map.of("a", FAIL)))
                .isEqualTo(FAIL);
        assertThat(verdict(
                        new ObligationGraph(List.of(node("c", Kind.CONDITIONAL, "a"), leaf("a"))), Map.of("a", FAIL)))
                .isEqualTo(INDETERMINATE);
    }

    @Test
    void namesEachFaultOfStructure() {
        var graph = new ObligationGraph(List.of(
                node("a", Kind.ALL, "b"), node("b", Kind.ANY, "a", "c"), leaf("d"), leaf("d"), node("e", Kind.ALL)));

        assertThat(graph.faults().stream().map(ObligationGraph.StructureError::what))
                .containsExactlyInAnyOrder(
                        "\"a\" is among its own descendants",
                        "\"b\" has the child \"c\", which is no obligation",
                        "\"d\" is the id of two obligations",
                        "\"e\" is of kind all, and has no children");
    }

    @ParameterizedTest
    @CsvSource({
        "PASS, true, COMPLETED, completed pass null accept 0",
        "PASS, false, COMPLETED, completed indeterminate scope-unresolved stop-unresolved 3",
        "FAIL, false, COMPLETED, completed fail business correct-business 1",
        "FAIL, true, OUT_OF_TIME, interrupted fail business correct-business 1",
        "INDETERMINATE, true, OUT_OF_TIME, interrupted indeterminate protocol-cost stop-infrastructure 3",
        "FAIL, true, BROKEN, infrastructure-failed indeterminate infrastructure stop-infrastructure 2",
        "PASS, true, BROKEN, infrastructure-failed indeterminate infrastructure stop-infrastructure 2",
        "PASS, true, REHEARSED, completed indeterminate null stop-unresolved 0"
    })
    void keepsWhetherItWorkedApartFromWhatItFound(
            Judgment leaf, boolean complete, EvaluationEnding ending, String expected) {
        Decision decision = decide(new ObligationGraph(List.of(leaf("a"))), Map.of("a", leaf), complete, ending);

        assertThat("%s %s %s %s %d"
                        .formatted(
                                decision.execution(),
                                decision.judgment(),
                                decision.failureClass(),
                                decision.nextAction(),
                                decision.exit()))
                .isEqualTo(expected);
    }

    @Property(tries = 500, seed = "7")
    void aVerdictHoldsHoweverTheUnknownsTurnOutAndItsFindingsAloneCarryAFail(@ForAll long seed) {
        var random = new Random(seed);
        List<Obligation> obligations = new ArrayList<>();
        Map<String, Judgment> leaves = new HashMap<>();
        for (int i = 0; i < 9; i++) {
            String id = "o" + i;
            if (i < 4) {
                obligations.add(leaf(id));
                leaves.put(id, List.of(PASS, PASS, FAIL, INDETERMINATE).get(random.nextInt(4)));
            } else {
                String[] children =
                        random.ints(2, 0, i).mapToObj(child -> "o" + child).toArray(String[]::new);
                Kind kind = Kind.values()[1 + random.nextInt(3)];
                obligations.add(
                        kind == Kind.CONDITIONAL
                                ? conditional(id, random.nextBoolean(), children)
                                : node(id, kind, children));
            }
        }
        Collections.shuffle(obligations, random);
        var graph = new ObligationGraph(obligations);

        Decision decision = decide(graph, leaves, true, EvaluationEnding.COMPLETED);

        for (Judgment reading : List.of(PASS, FAIL)) {
            Map<String, Judgment> settled = new HashMap<>(leaves);
            settled.replaceAll((id, judgment) -> judgment == INDETERMINATE ? reading : judgment);
            assertThat(decision.judgment()).isIn(INDETERMINATE, verdict(graph, settled));
        }
        Map<String, Judgment> found = decision.findings().stream()
                .collect(Collectors.toMap(finding -> finding.obligationIds().get(0), finding -> FAIL));
        assertThat(verdict(graph, found) == FAIL).isEqualTo(decision.judgment() == FAIL);
        assertThat(decision.findings())
                .allMatch(finding -> finding.obligationIds().stream().anyMatch(graph.roots()::contains));
    }
}
