package dev.study.evaluator.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BudgetStateTest {
    private static final List<String> ITEMS = List.of("a", "b");

    private final BudgetState budgetState =
            new BudgetState(new BudgetEvent.Opened("campaign", 20, Map.of("a", "", "b", "")));

    private void lose(String item, int round) {
        int number = budgetState.nextNumber();
        assertThat(budgetState.apply(new BudgetEvent.Started(number, item, round, "e", 3)))
                .isTrue();
        assertThat(budgetState.apply(new BudgetEvent.Ended(number, EvaluationSummary.LOST, 0)))
                .isTrue();
    }

    @Test
    void aRecheckThatWasCutShortIsFinishedBeforeAnotherBegins() {
        lose("a", 0);
        lose("b", 0);
        lose("a", 1);
        List<BudgetState.PendingEvaluation> rest =
                budgetState.recheck(ITEMS, run -> run.result().broke());
        assertThat(rest).containsExactly(new BudgetState.PendingEvaluation("b", 1));
        assertThat(budgetState.waiting(ITEMS, rest)).containsExactly("b");
        lose("b", 1);
        assertThat(budgetState.recheck(ITEMS, run -> run.result().broke()))
                .containsExactly(new BudgetState.PendingEvaluation("a", 2), new BudgetState.PendingEvaluation("b", 2));
        assertThat(budgetState.spent()).isEqualTo(12);
    }

    @Test
    void nothingStartsTwiceEndsTwiceGrowsTwiceOrOverspends() {
        lose("a", 0);
        assertThat(budgetState.apply(new BudgetEvent.Increased(1, "once"))).isTrue();
        assertThat(List.of(
                        new BudgetEvent.Started(2, "a", 0, "e", 3),
                        new BudgetEvent.Ended(1, EvaluationSummary.LOST, 0),
                        new BudgetEvent.Increased(1, "twice"),
                        new BudgetEvent.Started(2, "b", 0, "e", 19)))
                .noneMatch(budgetState::apply);
        assertThat(budgetState.left()).isEqualTo(18);
    }
}
