package dev.study.core.internal.harbor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskRewardsTest {
    private static Map<String, BigDecimal> json(String text) {
        return TaskRewards.parse("reward.json", text.replace('\'', '"'));
    }

    @Test
    void aNumberIsReadAsPeopleWriteIt() {
        assertThat(TaskRewards.parse("reward.txt", " 1.0\r\n")).isEqualTo(json("{'reward': true}"));
        assertThat(TaskRewards.parse("reward.txt", ".5")).isEqualTo(json("{'reward': 5e-1}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "nan",
                "1e999",
                "1\n0",
                "passed",
                "[1]",
                "{}",
                "{\"reward\": \"1\"}",
                "{\"a\": 1, \"b\": null}"
            })
    void anythingElseIsNoReward(String text) {
        for (String file : List.of("reward.txt", "reward.json")) {
            assertThatThrownBy(() -> TaskRewards.parse(file, text)).hasMessageContaining("to " + file + ", and not");
        }
    }

    @Test
    void theMainRewardIsNeverGuessedAmongSeveral() {
        assertThat(TaskRewards.main(Set.of("speed", "reward"))).hasValue("reward");
        assertThat(TaskRewards.main(Set.of("accuracy"))).hasValue("accuracy");
        assertThat(TaskRewards.main(Set.of("accuracy", "speed"))).isEmpty();
    }

    @Test
    void aStepThatWasNotReachedEarnsNothing() {
        List<Map<String, BigDecimal>> steps = List.of(json("{'reward': 1, 'style': 1}"), json("{'reward': 1}"));

        assertThat(TaskRewards.ofTask(steps, 2, false)).isEqualTo(json("{'reward': 1, 'style': 0.5}"));
        assertThat(TaskRewards.ofTask(steps, 4, false)).isEqualTo(json("{'reward': 0.5, 'style': 0.25}"));
        assertThat(TaskRewards.ofTask(steps, 2, true)).isEqualTo(json("{'reward': 1}"));
        assertThat(TaskRewards.ofTask(steps, 3, true)).isEqualTo(json("{'reward': 0}"));
    }
}
