package dev.study.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.StringNode;

class OutcomesTest {
    private static final TrialId TRIAL = new TrialId(1, 1, 1);
    private static final Failure CRASH = Failure.of(Cause.CRASH, "exit 1");
    private static final Product PRODUCT = new Product(StringNode.valueOf("x"), false);
    private static final Observation COMPLETED = new Observation("g", true, PRODUCT, null, Spend.NOTHING, 1);
    private static final Observation FAILED = new Observation("g", true, null, CRASH, Spend.NOTHING, 1);

    private static Attempt attempt(boolean executed, Failure failure, Observation... goals) {
        return new Attempt(TRIAL, executed, List.of(goals), failure, 0, "", List.of(), false, false, null);
    }

    @Test
    void aRecordThatContradictsItselfCannotBeMade() {
        List<Runnable> contradictions = List.of(
                () -> new Observation("g", false, PRODUCT, CRASH, null, 0),
                () -> new Observation("g", false, null, null, null, 0),
                () -> new Observation("g", true, null, null, Spend.NOTHING, 0),
                () -> attempt(true, CRASH, FAILED, COMPLETED),
                () -> attempt(true, CRASH, Observation.unexecuted("g", CRASH), COMPLETED),
                () -> attempt(false, null, COMPLETED),
                () -> attempt(true, null, FAILED));

        contradictions.forEach(make -> assertThatThrownBy(make::run).isInstanceOf(IllegalArgumentException.class));
        assertThat(attempt(true, CRASH, COMPLETED, FAILED, Observation.unexecuted("g", CRASH))
                        .completed())
                .isFalse();
    }

    @Test
    void trialsRunByRepetitionScenarioAndArmWithTheArmsRotating() {
        var schedule = new Schedule(3, 1, 2, List.of());

        assertThat(schedule.trials())
                .map(TrialId::toString)
                .containsExactly("r1-s1-a1", "r1-s1-a2", "r1-s1-a3", "r2-s1-a2", "r2-s1-a3", "r2-s1-a1");
    }

    @Test
    void everyTrialIsFoundAtItsPlace() {
        for (Schedule schedule : List.of(
                new Schedule(3, 4, 5, List.of()), new Schedule(2, 3, 2, List.of(List.of(2, 1), List.of(2, 1))))) {
            assertThat(schedule.trials())
                    .map(schedule::indexOf)
                    .isEqualTo(IntStream.range(0, schedule.size()).boxed().toList());
            assertThat(schedule.indexOf(new TrialId(1, 9, 1))).isEqualTo(-1);
        }
    }
}
