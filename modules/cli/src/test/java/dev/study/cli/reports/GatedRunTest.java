package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.api.Study;
import dev.study.cli.Project;
import dev.study.report.Baseline;
import dev.study.report.GateResult;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Slow
class GatedRunTest {
    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void open() {
        project = new Project(folder);
    }

    /** One recorded arm, {@code app}, whose answer to question i is right for a y, wrong for an n and absent for a ?. */
    private void study(String marks, String rest) {
        project.write(
                "rows.jsonl",
                IntStream.range(0, marks.length())
                        .mapToObj(i -> "{\"id\": \"s%d\", \"q\": \"Q%d\", \"out\": %s}\n"
                                .formatted(i, i, marks.charAt(i) == '?' ? "null" : "\"" + marks.charAt(i) + "\""))
                        .collect(Collectors.joining()));
        project.write(
                "study.yaml",
                "dataset: rows.jsonl\n"
                        + (rest.contains("input:") ? "" : "input: \"{{q}}\"\n")
                        + (rest.contains("arms:") ? "" : "arms: {app: {recorded: \"{{out}}\"}}\n")
                        + (rest.contains("criteria:") ? "" : "criteria: [{id: right, assertion: {equals: y}}]\n")
                        + rest + "\n");
    }

    private void baseline(String marks) {
        study(marks, "");
        project.run("--out", "old");
    }

    @ParameterizedTest
    @CsvSource({"0.7, 0, passed", "0.8, 3, undecided", "0.95, 2, failed"})
    void theGatesAloneDecideTheExitOfRunAndReport(String floor, int exit, String outcome) {
        study("yyyyyyyn??", "gates: [{arm: app, atLeast: " + floor + "}]");

        JsonNode gate = project.run("--out", "out").exits(exit).json().at("/gates/0");

        assertThat(gate.path("outcome").asString()).isEqualTo(outcome);
        assertThat(gate.at("/gate/kind").asString()).isEqualTo("atLeast");
        for (String format : List.of("text", "markdown", "junit", "csv")) {
            assertThat(project.study("report", "out", "--format", format)
                            .exits(exit)
                            .out())
                    .contains(format.equals("junit") ? "app scores at least" : outcome);
        }
    }

    @Test
    void aPassedGateOutranksTrialsThatGaveNoResultAndTheyAreStillMentioned() {
        project.quiz(2, """
                retries: 0
                arms: {a: {recorded: "{{a}}"}, down: {http: {url: "%s"}}}
                gates: [{arm: a, atLeast: 0}]""".formatted(ModelServer.closedAddress()));

        assertThat(project.run().exits(0).err()).contains("gave no result");
    }

    @Test
    void checkFindsEveryMistakeInTheGates() {
        study("y", """
                gates:
                  - {arm: ap, atLeast: 80}
                  - {arm: app, criterion: rihgt, atLeast: 0.5, margin: 0.1}
                  - {arm: app}
                  - {arm: app, noRegressionFrom: app}
                  - {arm: app, notWorseThan: other, margin: -1}
                  - {arm: app, critical: 0}
                  - {atleast: 0.5}""");

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains(
                        "study.yaml:6: there is no arm \"ap\"",
                        "write 80% as 0.8",
                        "there is no criterion \"rihgt\"",
                        "\"margin\" belongs to notWorseThan",
                        "study.yaml:8: the gate has no condition",
                        "compares \"app\" with itself",
                        "there is no arm \"other\"",
                        "\"margin\" is outside the scale",
                        "covers no critical criterion",
                        "\"arm\" is missing",
                        "did you mean \"atLeast\"?");
    }

    @Test
    void aLossThatFewClustersCouldNeverProveDoesNotPass() {
        project.write(
                "rows.csv",
                "topic,old,new\n"
                        + IntStream.range(0, 40).mapToObj(i -> i % 5 + ",y,n\n").collect(Collectors.joining()));
        String study = """
                dataset: {file: rows.csv, cluster: topic}
                input: Hello
                arms: {old: {recorded: "{{old}}"}, new: {recorded: "{{%s}}"}}
                criteria: [{id: right, assertion: {equals: y}}]
                gates: [{arm: new, noRegressionFrom: old}]
                """;

        project.write("study.yaml", study.formatted("new"));
        assertThat(project.study("run", "study.yaml").exits(3).out()).contains("too few clusters");
        project.write("study.yaml", study.formatted("old"));
        project.run().exits(0);
        project.write(
                "study.yaml",
                study.replace("recorded: \"{{%s}}\"", "command: [sh, -c, 'test $0 = 0 && echo y', '{{topic}}']"));
        assertThat(project.study("run", "study.yaml").exits(3).out()).contains("unknowns could hide");
    }

    @Test
    void anotherRubricBringsItsOwnGates() {
        baseline("yn");
        String rubric = "criteria: [{id: right, assertion: {equals: y}}]\ngates: [{arm: %s, atLeast: 1}]";
        project.write("wrong.yaml", rubric.formatted("nobody"));
        project.write("strict.yaml", rubric.formatted("app"));

        project.study("grade", "old", "--rubric", "wrong.yaml").exits(64);
        String grading = project.study("grade", "old", "--rubric", "strict.yaml")
                .json()
                .path("grading")
                .asString();

        assertThat(project.study("report", "old", "--grading", grading).exits(2).err())
                .contains("Gate failed: app scores at least 100%. Found: 50.0%");
    }

    @Test
    void aStoredBaselineCatchesARegressionThoughRowsAndRepetitionsWereAdded() {
        baseline("y".repeat(30));
        String gates = "repetitions: 3\ngates: [{arm: app, noRegressionFrom: baseline/app}]";

        study("y".repeat(30) + "nn", gates);
        JsonNode same = project.run("--baseline", "old").exits(0).json();
        study("y".repeat(20) + "n".repeat(10), gates);
        JsonNode worse =
                project.run("--baseline", "old", "--out", "new").exits(2).json();

        assertThat(same.at("/baseline/onlyAfter").asInt()).isEqualTo(2);
        assertThat(same.at("/baseline/differences").toString())
                .contains("fixtures")
                .doesNotContain("rubric");
        assertThat(worse.at("/gates/0/comparison/p").asDouble()).isBetween(0.00195, 0.00196);
        project.study("report", "new", "--baseline", "old").exits(2);
        assertThat(project.study("report", "new").exits(64).err()).contains("add --baseline RESULT");
    }

    @Test
    void aBaselineThatWillNotDoRefusesTheRunBeforeAnyTrial() {
        baseline("yyyy");
        String gate = "gates: [{arm: app, noRegressionFrom: baseline/app}]";

        study("yyyy", gate);
        assertThat(project.run("--out", "new").exits(64).err()).contains("no baseline was given");
        assertThat(project.run("--out", "new", "--baseline", "gone").exits(64).err())
                .contains("there is no result");
        study("yyyy", gate.replace("baseline/app", "baseline/ap"));
        assertThat(project.run("--out", "new", "--baseline", "old").exits(64).err())
                .contains("has no arm \"ap\"");
        study("yyyy", "input: \"Please: {{q}}\"\n" + gate);
        assertThat(project.run("--out", "new", "--baseline", "old").exits(64).err())
                .contains("pairs with 0 of 4 scenarios", "the input differs for 4 shared ids");
        study("yyyy", "criteria: [{id: other, assertion: {equals: y}}]\n" + gate);
        assertThat(project.run("--out", "new", "--baseline", "old").exits(64).err())
                .contains("not graded on \"other\"");

        assertThat(folder.resolve("new")).doesNotExist();
        project.study("execute", "study.yaml", "--out", "new").exits(0);
    }

    @Test
    void theApiGatesAgainstABaselineToo() {
        baseline("y".repeat(10));
        study("n".repeat(10), "gates: [{arm: app, criterion: right, notWorseThan: baseline/app, margin: 0.1}]");
        Study study = Study.from(folder.resolve("study.yaml"))
                .environment(project.environment)
                .under(folder);

        assertThat(study.baseline(Baseline.of(folder.resolve("old"))).run().gateOutcome())
                .contains(GateResult.Outcome.FAILED);
        assertThatThrownBy(study::run).hasMessageContaining("no baseline was given");
    }

    @Test
    void compareListsWhatFlippedAndWhatDiffers() throws IOException {
        baseline("yynyy");
        study("yny?yy", "arms: {renamed: {recorded: \"{{out}}\"}}\ncriteria: [{id: right, assertion: {contains: y}}]");
        Path rows = folder.resolve("rows.jsonl");
        List<String> reordered = new ArrayList<>(
                Files.readString(rows).replace("Q4", "reworded").lines().toList());
        Collections.reverse(reordered);
        Files.write(rows, reordered);
        project.run("--out", "new");

        JsonNode changes = project.study("compare", "old", "new", "--format", "json")
                .exits(0)
                .json();

        assertThat(changes.path("flips")
                        .valueStream()
                        .map(flip -> flip.path("scenario").asString() + " "
                                + flip.path("direction").asString()))
                .containsExactly("s3 unknown", "s2 improved", "s1 regressed");
        assertThat(changes.at("/comparisons/0/lower").asDouble()).isEqualTo(-0.25);
        assertThat(changes.at("/comparisons/0/upper").asDouble()).isZero();
        assertThat(project.study("compare", "old", "new").exits(0).out())
                .startsWith("On 4 paired scenarios, 1 verdict regressed and 1 improved; 1 went to or from unknown.")
                .containsPattern("renamed +s1 +right +achieved +unsuccessful")
                .contains("1 whose input changed, 1 only in", "The rubrics differ", "These differ: agent");
    }

    @Test
    void compareTakesArmsOfTheSameNameOrTheTwoItIsGiven() {
        study("y".repeat(8), "arms: {good: {recorded: \"{{out}}\"}, bad: {recorded: \"{{q}}\"}}");
        project.run("--out", "both").exits(0);
        baseline("y".repeat(8));

        assertThat(project.study("compare", "both", "both").exits(0).out())
                .contains("no verdict changed", "Their identities are the same.")
                .doesNotContain("rubrics");
        assertThat(project.study("compare", "old", "both").exits(64).err()).contains("--arms app good");
        assertThat(project.study("compare", "old", "both", "--arms", "app", "bad")
                        .exits(0)
                        .out())
                .contains("Verdict: baseline/app is better than bad");
    }
}
