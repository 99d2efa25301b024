package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GradingTest {
    private static final String ECHO = "arms: {a: {recorded: \"{{a}}\"}}\n";

    private Project project;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        project = new Project(folder);
    }

    private String grade(String... flags) {
        String[] arguments =
                Stream.concat(Stream.of("grade", "out"), Stream.of(flags)).toArray(String[]::new);
        return project.study(arguments).exits(0).json().path("grading").asString();
    }

    private String run() {
        return project.run("--out", "out").exits(0).json().path("grading").asString();
    }

    private Path folderOf(String grading) {
        return project.folder.resolve("out/gradings").resolve(grading);
    }

    private List<Judgment> judgments(String grading) {
        List<Judgment> judgments = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, grading.substring(0, 8)).forEach(judgments::add);
        }
        return judgments;
    }

    @Test
    void gradingInTheSameWayGivesTheSameIdAndChangesNothing() {
        project.quiz(3, ECHO);
        String first = run();
        String stored = project.stored("out");
        assertThat(grade()).isEqualTo(first);
        assertThat(grade("--rubric", "study.yaml")).isEqualTo(first);
        assertThat(project.stored("out")).isEqualTo(stored);
    }

    @Test
    void anotherRubricMakesAnotherGradingAndKeepsItsBytes() {
        project.quiz(3, ECHO);
        String first = run();
        Path rubric =
                project.write("other.yaml", "\ufeff# only one\r\ncriteria: [{id: one, assertion: {contains: 1}}]\r\n");
        String second = grade("--rubric", "other.yaml");
        assertThat(project.study("report", "out", "--grading", second).counts("a"))
                .containsExactly(1, 2, 0);
        assertThat(project.study("report", "out", "--grading", first).counts("a"))
                .containsExactly(3, 0, 0);
        assertThat(folderOf(second).resolve("rubric.yaml")).hasSameBinaryContentAs(rubric);
    }

    @Test
    void aRubricThatDoesNotFitTheResultIsRefusedBeforeAnythingIsStored() {
        project.quiz(3, ECHO);
        run();
        String stored = project.stored("out");
        project.write("other.yaml", """
                criteria:
                  - {id: one, assertion: {number: "{{a}}"}}
                  - {id: two, scenario: 9, assertion: {equals: x}}
                """);
        assertThat(project.study("grade", "out", "--rubric", "other.yaml")
                        .exits(64)
                        .err())
                .contains(
                        "study:CONFIG", "other.yaml:2", "\"A0\" is not a number", "other.yaml:3", "no scenario \"9\"");
        assertThat(project.stored("out")).isEqualTo(stored);
    }

    @Test
    void aCriterionForAScenarioOutsideASampleIsNoMistake() {
        project.quiz(
                2,
                ECHO
                        + "criteria: [{id: c, scenario: 1, assertion: {equals: A0}}, {id: c, scenario: 2, assertion: {equals: A1}}]");
        assertThat(project.run("--out", "out", "--limit", "1").exits(0).counts("a"))
                .containsExactly(1, 0, 0);
        project.write(
                "other.yaml",
                "criteria: [{id: c, scenario: 1, assertion: {equals: x}}, {id: c, scenario: 2, assertion: {equals: x}}]");
        assertThat(judgments(grade("--rubric", "other.yaml")))
                .extracting(Judgment::verdict)
                .containsExactly(Verdict.UNSUCCESSFUL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"judgments.jsonl", "rubric.json", "grading.json", "SHA256SUMS", "added.txt"})
    void aChangedAddedOrMissingFileIsRefusedByName(String name) throws IOException {
        project.quiz(2, ECHO);
        Path file = folderOf(run()).resolve(name);
        Files.writeString(file, " ", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        assertThat(project.study("report", "out").exits(1).err()).contains("study:CUSTODY", name);
        Files.delete(file);
        if (!name.equals("added.txt")) {
            assertThat(project.study("report", "out").exits(1).err()).contains("study:CUSTODY", name);
        }
    }

    @Test
    void aHigherFormatIsRefusedByName() throws IOException {
        project.quiz(1, ECHO);
        Path folder = folderOf(run());
        Path head = folder.resolve("grading.json");
        Files.writeString(head, Files.readString(head).replace("\"format\": 2", "\"format\": 3"));
        byte[] sums = ChecksumFile.list(folder, Set.of(ChecksumFile.FILE));
        Files.write(folder.resolve(ChecksumFile.FILE), sums);
        Files.move(folder, folderOf(Sha256.of(sums)));
        assertThat(project.study("report", "out").exits(1).err()).contains("grading.json has format 3");
    }

    @Test
    void aGraderProgramBesideItsRubricJudgesInScheduleOrderAndIsPartOfTheId() {
        String script =
                "[ \"$1\" = A0 ] && sleep 0.2; echo \"{\\\"score\\\": 0.${1#A}, \\\"reason\\\": \\\"$1\\\"}\"\n";
        project.write("rubrics/grade.sh", script);
        project.write(
                "rubrics/r.yaml",
                "criteria: [{id: c, threshold: 0.5, assertion: {command: [sh, grade.sh, \"{{a}}\"]}}]");
        project.quiz(8, ECHO);
        project.write("study.yaml", "dataset: quiz.csv\ninput: \"{{q}}\"\nrubric: rubrics/r.yaml\n" + ECHO);
        String first = run();
        assertThat(judgments(first))
                .extracting(Judgment::score)
                .containsExactly(0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7);
        assertThat(project.study("report", "out").counts("a")).containsExactly(3, 5, 0);
        assertThat(grade("--rubric", "rubrics/r.yaml")).isEqualTo(first);

        project.write("rubrics/grade.sh", script + "# edited\n");
        String second = grade();
        assertThat(second).isNotEqualTo(first);
        assertThat(judgments(second)).isEqualTo(judgments(first));
    }

    @Test
    void aFileThatAProgramLeftIsGraded() {
        project.write("agent.sh", "read q; [ \"$q\" = Q0 ] || echo A1 > answer.txt\n");
        project.quiz(3, """
                arms: {a: {command: [sh, agent.sh], keep: ["*.txt"]}, b: {command: [sh, agent.sh]}}
                criteria: [{id: c, assertion: {file: answer.txt, assertion: {equals: "{{a}}"}}}]""");
        Project.Ran ran = project.run().exits(0);
        assertThat(ran.counts("a")).containsExactly(1, 2, 0);
        assertThat(ran.counts("b")).containsExactly(0, 0, 3);
    }

    @Test
    void requestsAndSpendingOfAModelArmAreGraded() {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(1, server.arm() + """
                    criteria:
                      - {id: asked, assertion: {request: "{{q}}"}}
                      - {id: told, assertion: {request: "{{a}}"}}
                      - {id: cheap, assertion: {within: {tokens: 60, calls: 1}}}
                      - {id: cheaper, assertion: {within: {tokens: 59}}}
                      - {id: unpriced, assertion: {within: {usd: 1}}}""");
            List<Judgment> judgments = judgments(run());
            assertThat(judgments)
                    .extracting(Judgment::verdict)
                    .containsExactly(
                            Verdict.ACHIEVED,
                            Verdict.UNSUCCESSFUL,
                            Verdict.ACHIEVED,
                            Verdict.UNSUCCESSFUL,
                            Verdict.UNKNOWN);
            assertThat(judgments.get(0).references()).containsExactly("r1-s1-a1/exchange#1");
        }
    }

    @Test
    void anEmptyAnswerKeyIsNamedByItsColumnAndItsRow() {
        project.write("qa.csv", "q,answer\nQ1,A1\nQ2,\n");
        project.write("study.yaml", """
                dataset: qa.csv
                input: "{{q}}"
                arms: {a: {recorded: "{{q}}"}}
                criteria: [{id: c, assertion: {contains: "{{answer}}"}}]
                """);

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study.yaml:4: scenario \"2\", column \"answer\": the answer key is empty", "qa.csv:3");
    }
}
