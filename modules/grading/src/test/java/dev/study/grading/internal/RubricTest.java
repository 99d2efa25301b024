package dev.study.grading.internal;

import static dev.study.grading.Verdict.ACHIEVED;
import static dev.study.grading.Verdict.UNKNOWN;
import static dev.study.grading.Verdict.UNSUCCESSFUL;
import static dev.study.grading.internal.Fixture.answering;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Spend;
import dev.study.core.Stop;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RubricTest {
    private static final String FOUR = "criteria: [{id: c, assertion: {equals: 4}}]\n";
    private static final String COUNTED =
            FOUR + "failures: {deadline: unsuccessful, capacity: unsuccessful, crash: unsuccessful}";

    private static Verdict ofFailure(String rubric, Failure failure) {
        return new Fixture().failing("answer", failure).judgments(rubric).get(0).verdict();
    }

    @Test
    void aFailedGoalIsUnknownEvenIfItsPartialOutputIsRight() {
        assertThat(ofFailure(FOUR, Failure.of(Cause.CRASH, "exit 3"))).isEqualTo(UNKNOWN);
    }

    @Test
    void onlyAnExecutedTrialsOwnDeclaredFailureCountsAgainstIt() {
        assertThat(ofFailure(COUNTED, Failure.of(Cause.CRASH, "exit 3"))).isEqualTo(UNSUCCESSFUL);
        assertThat(ofFailure(COUNTED, Failure.of(Cause.CONTENT, "blank"))).isEqualTo(UNKNOWN);
        assertThat(ofFailure(
                        COUNTED,
                        new Failure(Cause.CAPACITY, Role.AGENT, "full", Stop.of("scope", "Series tokens", 1L, 2L))))
                .isEqualTo(UNKNOWN);
        var skipped = new Fixture();
        skipped.executed = false;
        assertThat(skipped.failing("answer", Failure.of(Cause.CRASH, "another trial's"))
                        .judgments(COUNTED)
                        .get(0)
                        .verdict())
                .isEqualTo(UNKNOWN);
    }

    @Test
    void goalsBeforeAFailureAreGradedAndThoseAfterItShareIt() {
        Failure crash = Failure.of(Cause.CRASH, "exit 3");
        Fixture trial = new Fixture()
                .goal("one", "4", Spend.NOTHING)
                .failing("two", crash)
                .failing("three", crash);
        List<Judgment> judgments = trial.judgments("""
                failures: {crash: unsuccessful}
                criteria:
                  - {id: first, scenario: s1, goal: one, critical: true, assertion: {equals: 4}}
                  - {id: last, assertion: {equals: 4}}
                """);
        assertThat(judgments)
                .containsExactly(
                        new Judgment(
                                Fixture.ID,
                                "first",
                                "one",
                                ACHIEVED,
                                "state",
                                "expected \"4\", got \"4\"",
                                List.of("r1-s1-a1/attempt"),
                                null,
                                true),
                        new Judgment(
                                Fixture.ID,
                                "last",
                                "three",
                                UNSUCCESSFUL,
                                "state",
                                "goal \"three\" never ran (crash): exit 3",
                                List.of("r1-s1-a1/attempt"),
                                null,
                                false));
    }

    @Test
    void semanticCriteriaStayUnknown() {
        List<Judgment> judgments = answering("x").key("y").judgments("""
                criteria:
                  - {id: asked, assertion: {semantic: Is it right?, context: {reference: "{{a}}"}}}
                  - {id: free, method: semantic, assertion: {requirement: It is polite}}
                """);
        assertThat(judgments)
                .hasSize(2)
                .allMatch(judgment ->
                        judgment.verdict() == UNKNOWN && judgment.method().equals("semantic"));
    }

    @Test
    void everyMistakeIsNamedAtOnceWithItsLine() {
        String refusal = answering("x").key("y").refusal("""
                failures: {infrastructure: unsuccessful}
                criteria:
                  - {id: a, assertion: {equals: "{{b}}"}}
                  - {id: a, scenario: s1, assertion: {equal: x}}
                  - {id: b, scenario: s2, assertion: {equals: x, tolerance: 1}}
                  - {id: c, goal: anser, assertion: {equals: x, contains: x}}
                  - {assertion: {all: []}, threshold: 70}
                  - {id: d}
                  - {id: e, assertion: {tests: {}}}
                  - {id: f, assertion: {within: {}}}
                """);
        assertThat(refusal)
                .contains(
                        ":1: \"infrastructure\" is not an arm's own failure",
                        ":3: scenario \"s1\" has no field \"b\"",
                        ":4: duplicate criterion id \"a\"",
                        "did you mean \"equals\"?",
                        ":5: there is no scenario \"s2\"",
                        ":5: unknown key \"tolerance\"",
                        ":6: scenario \"s1\" has no goal \"anser\"",
                        ":6: an assertion has one kind",
                        ":7: \"id\" is missing",
                        ":7: \"all\" is empty",
                        ":7: \"threshold\" is outside the scale of 0 to 1",
                        ":8: \"assertion\" is missing",
                        ":9: unknown assertion \"tests\"",
                        ":10: \"within\" names no figure");
    }

    @Test
    void aScenarioWithNoCriterionIsRefused() {
        assertThat(answering("x").refusal("name: quiz")).contains("no criterion is declared");
        assertThat(
                        answering("x")
                                .refusal(
                                        "criteria: [{id: a, scenario: s2, assertion: {equals: x}}, {id: a, scenario: s3, assertion: {equals: x}}]"))
                .contains("scenario \"s1\" has no criterion")
                .doesNotContain("duplicate");
    }

    @Test
    void aRubricFileIsStoredByteForByteAndReadBackWithItsFolder(@TempDir Path folder) throws IOException {
        Path rubrics = Files.createDirectory(folder.resolve("rubrics"));
        Files.writeString(rubrics.resolve("grade.sh"), "");
        String text = "# strict\r\ncriteria: [{id: c, assertion: {command: [sh, grade.sh]}}]\r\n";
        Files.writeString(rubrics.resolve("strict.yml"), text);
        Fixture trial = answering("x");
        trial.folder = folder;
        Map<String, byte[]> stored = trial.checked("rubric: rubrics/strict.yml\nfailures: {crash: unsuccessful}")
                .stored();
        assertThat(stored.get("rubric.yaml")).asString(UTF_8).isEqualTo(text);

        Path inputs = Files.createDirectory(folder.resolve("inputs"));
        for (Map.Entry<String, byte[]> file : stored.entrySet()) {
            Files.write(inputs.resolve(file.getKey()), file.getValue());
        }
        Node keys = RubricFiles.ofInputs(inputs, folder, new Problems()).keys();
        assertThat(keys.get("criteria").origin().folder()).isEqualTo(rubrics);
        assertThat(keys.get("failures").get("crash").text("")).isEqualTo("unsuccessful");
        assertThat(trial.refusal("rubric: rubrics/strict.yml\n" + FOUR))
                .contains("\"criteria\" is also in rubrics/strict.yml");
        assertThat(trial.refusal("rubric: absent.yaml"))
                .contains("there is no rubric file")
                .doesNotContain("problems");
    }
}
