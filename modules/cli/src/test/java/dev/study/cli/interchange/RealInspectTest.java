package dev.study.cli.interchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.cli.gateway.OfficialClientsTest;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Inspect itself reads Study's export and writes the logs that Study imports. It is slow to start, so it starts once. */
@ExtendWith(NeedsSandbox.class)
@Slow
class RealInspectTest extends ModelCase {
    @Test
    void inspectReadsAnExportAndStudyReadsWhatInspectWrites() throws Exception {
        String python = OfficialClientsTest.installed("inspect/bin/python");
        var server = serve(request ->
                request.prompt().equals("Q2") ? ModelServer.Answer.error(500, "down") : ModelServer.say(request, "A0"));
        run(3, server.provider("openai", ", resends: 0") + """
                arms:
                  a: {model: lab/a}
                  b:
                    tools: [{name: look, command: [echo, found]}]
                    script: [{toolCalls: [{name: look, arguments: {for: it}}]}, A1]
                """, 1);
        project.study("export", lastResult(), "--out", "exported", "--format", "inspect")
                .exits(0);

        runInspect(python);

        JsonNode read = Json.parse(Files.readAllBytes(project.folder.resolve("read.json")));
        assertThat(read.values()).containsExactlyInAnyOrder(Json.parse(json("""
                                {'stated': 0.5, 'recomputed': 0.5, 'scores': ['C', 'I', 'error'],
                                 'said': ['user: Q0', 'assistant: A0']}""")), Json.parse(json("""
                                {'stated': 0.3333333333333333, 'recomputed': 0.3333333333333333, 'scores': ['I', 'C', 'I'],
                                 'said': ['user: Q0', 'assistant: ', 'tool: found', 'assistant: A1']}""")));
        for (String form : List.of("eval", "json")) {
            project.study("import", "inspect", "written/log." + form, "--out", form)
                    .exits(0);
            Project.Ran report = project.study("report", form);
            assertThat(report.counts("mockllm/model")).as(form).containsExactly(4, 2, 2);
            assertThat(List.of(report.spent("calls"), report.spent("tokens")))
                    .as(form)
                    .containsExactly(12L, 12 * 17L);
            assertThat(project.study("show", form, "r1-s1-a1").exits(0).out())
                    .contains("Take your time.", "add")
                    .doesNotContain("attachment://");
            project.study("verify", form).exits(0);
        }
    }

    /** In a network that has only loopback, with none of the user's variables or files of settings. */
    private void runInspect(String python) throws IOException, InterruptedException {
        Path script = Path.of("src/test/resources/interchange/real_inspect.py").toAbsolutePath();
        Path output = project.folder.resolve("inspect.out");
        var builder = new ProcessBuilder(
                        "bwrap",
                        "--unshare-net",
                        "--die-with-parent",
                        "--dev-bind",
                        "/",
                        "/",
                        python,
                        script.toString())
                .directory(project.folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of("PATH", System.getenv("PATH"), "HOME", project.folder.toString(), "DO_NOT_TRACK", "1"));
        Process inspect = builder.start();
        try {
            assertThat(inspect.waitFor()).as("%s", Files.readString(output)).isZero();
        } finally {
            inspect.destroyForcibly();
        }
    }
}
