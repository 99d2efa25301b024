package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class SweepsTest {
    private static final String ARMS =
            "arms: {s: {matrix: {recorded: {right: \"{{a}}\", wrong: \"{{q}}\"}}}, t: {recorded: x}}\n";
    private static final String MODELS = """
            providers: {lab: {wire: openai, url: "http://127.0.0.1:9/v1"}}
            arms: {s: {model: lab/a, matrix: {options.temperature: [0, 0.5], system: [Be brief., Be kind.]}}}
            """;
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
    }

    private static List<String> arms(JsonNode report) {
        return report.path("scores").findValuesAsString("arm");
    }

    @Test
    void aMatrixMakesArmsAndFactors() {
        project.quiz(10, ARMS + "order: [[t, s]]");
        JsonNode report = project.run().exits(0).json();

        assertThat(arms(report)).containsExactly("s/right", "s/wrong", "t");
        assertThat(report.at("/factors/0/comparisons/0/verdict").asString()).isEqualTo("worse");
    }

    @Test
    void aGateOnAnArmThatWasLeftOutIsUndecided() {
        project.quiz(10, ARMS + "gates: [{arm: s/right, atLeast: 1, noRegressionFrom: t}, {arm: t, atLeast: 0}]");

        assertThat(project.run("--arm", "s").exits(3).json().path("gates").findValuesAsString("outcome"))
                .containsExactly("passed", "undecided", "undecided");
        assertThat(project.run("--arm", "s/rigth").exits(64).err()).contains("did you mean \"s/right\"");
    }

    @Test
    void aClosureKeepsTheArmsThatWereChosen() {
        project.quiz(2, ARMS);
        project.study("freeze", "study.yaml", "--arm", "s/wrong", "--to", "frozen")
                .exits(0);

        assertThat(arms(project.study("run", "--closure", "frozen", "--format", "json")
                        .exits(0)
                        .json()))
                .containsExactly("s/wrong");
        project.study("run", "--closure", "frozen", "--arm", "t").exits(64);
    }

    @Test
    void modelsJoinTheMatrix() {
        project.quiz(1, MODELS);

        project.study("check", "--arm", "s/temperature=0.5+system=#2").exits(0);
        project.study("check", "--model", "lab/b", "--model", "lab/c", "--arm", "s/temperature=0+system=#1+lab/c")
                .exits(0);
    }

    @Test
    void aMatrixOfOver500ArmsIsRefused() {
        project.quiz(
                1,
                "arms: {s: {matrix: {recorded: "
                        + IntStream.range(0, 501).boxed().toList() + "}}}");

        assertThat(project.run().exits(64).err()).contains("501 arms, and the limit is 500");
    }
}
