package dev.study.cli.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Running a study again and again: {@code latest}, what changed, and a table of the trials. */
@Slow
class LatestTest {
    private static final String HINT = "--reuse latest";

    private final Project project;
    private volatile ModelServer.Script script = ModelServer::quiz;
    private final ModelServer server = new ModelServer(request -> script.answer(request));

    LatestTest(@TempDir Path folder) {
        project = new Project(folder);
        project.quiz(2, server.arm());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void reuseTakesTheNewestResultOfThisStudyIfThereIsOne() throws IOException {
        project.run("--reuse", "latest").exits(0);
        project.quiz(3, server.arm());
        project.run("--reuse", "latest").exits(0);
        assertThat(server.requests).hasSize(3);

        project.quiz(1, server.arm());
        Files.copy(project.folder.resolve("study.yaml"), project.folder.resolve("other.yaml"));
        project.study("run", "other.yaml", "--reuse", "latest").exits(0);
        assertThat(server.requests).hasSize(4);

        project.quiz(3, server.arm());
        project.run("--reuse", "latest").exits(0);
        assertThat(server.requests).hasSize(4);
    }

    @Test
    void onlyARunThatCouldHaveReusedTrialsSaysSo() {
        assertThat(project.run().err()).doesNotContain(HINT);
        assertThat(project.run().err()).contains(HINT);
        project.quiz(2, server.arm() + "room: {output: 99}");
        assertThat(project.run().err()).doesNotContain(HINT);
    }

    @Test
    void aBaselineShowsWhatChangedWithoutAGate() {
        assertThat(project.run("--baseline", "latest").exits(0).json().has("changes"))
                .isFalse();
        script = request -> ModelServer.say(request, "A0");

        Ran later = project.run("--baseline", "latest", "--out", "later").exits(0);

        assertThat(later.json().at("/changes/flips").findValuesAsString("direction"))
                .containsExactly("regressed");
        for (String format : List.of("text", "markdown")) {
            assertThat(project.study("report", "later", "--baseline", "latest", "--format", format)
                            .exits(0)
                            .out())
                    .contains("1 verdict regressed");
        }
    }

    @Test
    void anExportInJsonLinesKeepsEveryValueAsItWas() throws IOException {
        String answer = "=1+1\n" + "é".repeat(40_000);
        script = request -> ModelServer.say(request, answer);
        project.run("--out", "result").exits(0);

        project.study("export", "result", "--format", "jsonl", "--out", "table").exits(0);

        List<String> lines = Files.readAllLines(project.folder.resolve("table/trials.jsonl"));
        assertThat(lines).hasSize(2);
        JsonNode first = Json.parse(lines.get(0));
        assertThat(String.join(" ", first.propertyNames()))
                .isEqualTo("trial arm scenario repetition row input output judgments usage duration failure");
        assertThat(first.get("output").asString()).isEqualTo(answer);
        assertThat(first.at("/judgments/0/verdict").asString()).isEqualTo("unsuccessful");
        assertThat(first.at("/usage/tokens").asInt()).isEqualTo(60);
    }
}
