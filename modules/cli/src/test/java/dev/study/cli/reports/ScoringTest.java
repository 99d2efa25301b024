package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ChecksumFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The rubric's key {@code score}, from the study file to each form of report. */
class ScoringTest {
    private static final String BANANA = """
            arms: {a: {recorded: banana}}
            gates: [{arm: a, atLeast: 0.8}]
            criteria:
              - {id: right, assertion: {equals: "{{a}}"}}
              - {id: tidy1, assertion: {not: {contains: sorry}}}
              - {id: tidy2, assertion: {not: {contains: oops}}}
              - {id: tidy3, assertion: {regex: "^[a-z]+$"}}
              - {id: tidy4, assertion: {contains: a}}
            """;
    private static final String LETTERS = """
            criteria:
              - {id: x, assertion: {contains: x}}
              - {id: y, assertion: {contains: y}}
            """;

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
    }

    @Test
    void easyChecksBesideAMissedOneRaiseNoScore() {
        project.quiz(10, BANANA);

        Ran ran = project.run("--out", "out").exits(2);

        assertThat(ran.counts("a")).containsExactly(0, 10, 0);
        assertThat(ran.json().path("score").asString()).isEqualTo("goals");
        assertThat(ran.json().at("/metrics/criteria/1/scores/0/lower").asDouble())
                .isEqualTo(1);
        for (String format : new String[] {"text", "markdown", "html"}) {
            assertThat(report(format)).contains("a scored 0%", "A goal counts once");
        }
        assertThat(report("junit")).contains("tests=\"51\" failures=\"11\"");
        assertThat(report("csv").lines().skip(1)).hasSize(50).allMatch(row -> row.endsWith(",\"answer\""));
    }

    private String report(String format) {
        return project.study("report", "out", "--format", format).exits(2).out();
    }

    @Test
    void judgmentsCountsEachCriterionAndMayStandInARubricFile() {
        project.quiz(10, BANANA + "score: Judgments");
        assertThat(project.run().exits(0).counts("a")).containsExactly(40, 10, 0);

        project.write("rubric.yaml", LETTERS + "score: judgments");
        project.write("study.yaml", "dataset: quiz.csv\ninput: q\narms: {a: {recorded: x}}\nrubric: rubric.yaml");
        assertThat(project.run().exits(0).counts("a")).containsExactly(10, 10, 0);

        project.quiz(10, BANANA + "score: goal");
        assertThat(project.run().exits(64).err()).contains("goals, judgments");
    }

    @Test
    void aCriterionWithoutAGoalBelongsToTheLastAndAGoalWithoutACriterionDoesNotCount() {
        project.write("study.yaml", """
                scenarios: [{id: s, goals: [{id: one, input: x}, {id: two, input: y}, {id: three, input: z}]}]
                arms: {a: {command: [cat]}}
                criteria:
                  - {id: unnamed, assertion: {contains: z}}
                  - {id: first, goal: one, assertion: {contains: x}}
                  - {id: named, goal: three, assertion: {contains: banana}}
                """);

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 1, 0);
    }

    @Test
    void aBundleCountsJudgmentsUnlessItsRubricSaysGoals() {
        project.write("studies/m/study.json", """
                {"name": "m", "driver": "desk", "arms": ["a"], "scenarios": ["s"], "rubric": "rubric.yaml"}""");
        project.write("studies/m/rubric.yaml", LETTERS);
        project.write(
                "studies/desk/scenarios/s.json", "{\"id\": \"s\", \"goals\": [{\"id\": \"g\", \"input\": \"x\"}]}");
        project.write("studies/desk/adapter.json", "{\"command\": [\"cat\"]}");
        assertThat(project.study("run", "m", "--format", "json").exits(0).counts("a"))
                .containsExactly(1, 1, 0);

        project.write("studies/m/rubric.yaml", LETTERS + "score: goals");
        assertThat(project.study("run", "m", "--format", "json").exits(0).counts("a"))
                .containsExactly(0, 1, 0);
    }

    @Test
    void aBaselineOfFormat1IsCountedByGoalsOverTheSharedCriteria() throws IOException {
        project.quiz(10, "arms: {a: {recorded: x}}\n" + LETTERS + "  - {id: gone, assertion: {contains: x}}");
        storeAsFormat1("old", project.run("--out", "old"));
        assertThat(project.study("report", "old").exits(0).counts("a")).containsExactly(20, 10, 0);

        project.quiz(
                10,
                "arms: {a: {recorded: xy}}\ngates: [{arm: a, noRegressionFrom: baseline/a}]\n" + LETTERS
                        + "  - {id: added, assertion: {contains: z}}");
        Ran ran = project.run("--out", "new", "--baseline", "old").exits(0);

        assertThat(ran.counts("a")).containsExactly(0, 10, 0);
        assertThat(ran.json().at("/gates/0/lower").asDouble()).isEqualTo(1);
        assertThat(compare("old", "new").at("/comparisons/0/lower").asDouble()).isEqualTo(1);
        assertThat(compare("new", "old").at("/comparisons/0/lower").asDouble()).isEqualTo(-0.5);
        assertThat(project.study("compare", "old", "new").out()).contains("One result scores goals");
    }

    @Test
    void aBaselinesGoalIsJoinedWithinEachRepetition() {
        // The first try has only x and the second only y, so neither achieves the goal.
        project.write("agent.sh", "if [ -e \"$1\" ]; then echo y; else : > \"$1\"; echo x; fi");
        String arm = "arms: {a: {command: [sh, agent.sh, \"%s\"]}}\n".formatted(project.folder.resolve("tried"));
        project.quiz(1, arm + "repetitions: 2\nconcurrency: 1\n" + LETTERS);
        assertThat(project.run("--out", "old")
                        .json()
                        .at("/metrics/criteria/1/scores/0/lower")
                        .asDouble())
                .isEqualTo(0.5);
        project.quiz(1, "arms: {a: {recorded: xy}}\n" + LETTERS);
        project.run("--out", "new").exits(0);

        assertThat(compare("old", "new").at("/comparisons/0/lower").asDouble()).isEqualTo(1);
    }

    private JsonNode compare(String before, String after) {
        return project.study("compare", before, after, "--format", "json")
                .exits(0)
                .json();
    }

    @Test
    void theGridCountsAsTheScoreDoes() {
        project.quiz(1, "arms: {a: {recorded: x}, b: {recorded: z}}\n" + LETTERS);
        project.run("--out", "out").exits(0);

        assertThat(project.study("report", "out", "--format", "html").out())
                .contains("\"views\":{\"\":{\"tags\":{\"unsuccessful\":1}", "\"counts\":{\"unsuccessful\":1}");
    }

    private static String asFormat1(String text) {
        return text.replace("\"format\": 2", "\"format\": 1")
                .replace("\"score\": \"goals\",", "")
                .replace("\"goal\":\"answer\",", "");
    }

    private void storeAsFormat1(String result, Ran ran) throws IOException {
        Path gradings = project.folder.resolve(result).resolve("gradings");
        Path grading = gradings.resolve(Json.text(ran.json().path("grading")));
        for (String name : Set.of("grading.json", "judgments.jsonl")) {
            Files.writeString(grading.resolve(name), asFormat1(Files.readString(grading.resolve(name))));
        }
        byte[] sums = ChecksumFile.list(grading, Set.of(ChecksumFile.FILE));
        Files.write(grading.resolve(ChecksumFile.FILE), sums);
        Files.move(grading, gradings.resolve(Sha256.of(sums)));
    }
}
