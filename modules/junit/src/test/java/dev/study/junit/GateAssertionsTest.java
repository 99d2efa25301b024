package dev.study.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.api.Study;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateAssertionsTest {
    private Study study;

    /** Of four answers two are right, one is wrong and one is missing, so the score is from 50% to 75%. */
    @BeforeEach
    void declare(@TempDir Path folder) {
        System.setProperty(StudyTestMode.PROPERTY, "live");
        study = Study.named("quiz")
                .rows(List.of(
                        Map.of("id", "one", "q", "1?", "a", "1", "said", "1"),
                        Map.of("id", "two", "q", "2?", "a", "2", "said", "2"),
                        Map.of("id", "wrong", "q", "3?", "a", "3", "said", "\u001b[2Jfive"),
                        Map.of("id", "missing", "q", "4?", "a", "4")))
                .input("{{q}}")
                .arm("mine", Map.of("recorded", "{{said}}"))
                .criterion("right", Map.of("equals", "{{a}}"))
                .under(folder);
    }

    @AfterEach
    void forgetTheMode() {
        System.clearProperty(StudyTestMode.PROPERTY);
    }

    private Study atLeast(Double... scores) {
        return study.set(
                "gates",
                Stream.of(scores)
                        .map(score -> Map.of("arm", "mine", "atLeast", score))
                        .toList());
    }

    @Test
    void eachGateIsATestAndAnUndecidedOneFails() {
        Map<String, String> outcomes =
                Outcomes.of(StudyTests.run(atLeast(0.5, 0.7, 0.9)).gates());

        assertThat(outcomes).hasSize(3).containsEntry("mine scores at least 50%", Outcomes.PASSED);
        assertThat(outcomes.get("mine scores at least 70%"))
                .startsWith("Gate undecided")
                .contains("the unknowns decide");
        assertThat(outcomes.get("mine scores at least 90%")).startsWith("Gate failed");
    }

    @Test
    void theAssertionHoldsOnlyWhenEveryGatePassed() {
        StudyAssertions.assertGatesPass(atLeast(0.25, 0.5).run());

        assertThatThrownBy(
                        () -> StudyAssertions.assertGatesPass(atLeast(0.5, 0.7).run()))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("Gate undecided: mine scores at least 70%");
    }

    @Test
    void aStudyWithNoGatesDoesNotPass() {
        StudyTests run = StudyTests.run(study);

        assertThatThrownBy(run::gates).isInstanceOf(AssertionError.class).hasMessageContaining("has no gates");
        assertThatThrownBy(() -> StudyAssertions.assertGatesPass(run.report()))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("has no gates");
    }

    @Test
    void eachJudgmentIsATestAndAnUnknownOneFails() {
        Map<String, String> outcomes =
                Outcomes.of(StudyTests.run(study.set("repetitions", 2)).judgments());

        assertThat(outcomes)
                .hasSize(8)
                .containsEntry("mine, one: right", Outcomes.PASSED)
                .containsEntry("mine, two: right (repetition 2)", Outcomes.PASSED);
        assertThat(outcomes.get("mine, wrong: right"))
                .contains("is unsuccessful", "five", "study show", "r1-s3-a1")
                .doesNotContain("\u001b");
        assertThat(outcomes.get("mine, missing: right")).contains("is unknown");
    }

    @Test
    void aStudyWithNoCriteriaDoesNotPass() {
        assertThatThrownBy(
                        () -> StudyTests.run(study.set("criteria", List.of())).judgments())
                .hasMessageContaining("criteri");
    }
}
