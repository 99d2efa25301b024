package dev.study.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.cli.agents.AgentCase;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RealPodman;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class ExamplesTest {
    private static final Path EXAMPLES = Repository.ROOT.resolve("examples");

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    @Test
    void theRecordedComparisonReplaysInFullWithNoModel() {
        Ran ran = project.study("run", example("models"), "--replay", example("models/recording"), "--format", "json")
                .exits(0);

        assertThat(ran.faults()).isEmpty();
        assertThat(ran.spent("replayed")).isEqualTo(ran.spent("calls")).isEqualTo(50);
        assertThat(ran.counts("small")).containsExactly(23, 2, 0);
        assertThat(ran.counts("large")).containsExactly(21, 4, 0);
    }

    @Test
    void theProgramsAreRunAndCompared() {
        Ran ran = project.study("run", example("programs"), "--format", "json").exits(0);

        assertThat(ran.counts("add-s")).containsExactly(14, 26, 0);
        assertThat(ran.counts("rules")).containsExactly(30, 10, 0);
    }

    @Test
    void bothAgentsWorkInTheContainersOfTasksThatTheirSolutionsPass() throws IOException {
        project.environment.putAll(RealPodman.environment());
        Path example = EXAMPLES.resolve("containers");
        try (Stream<Path> files = Files.walk(example)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                project.write(
                        example.relativize(file).toString(),
                        Files.readString(file)
                                .replace("python:3.13-slim", RealPodman.IMAGE)
                                .replace("arms:\n", "arms:\n  reference: {solution: true}\n"));
            }
        }
        String command = "echo 2 >/app/count.txt";
        try (var server =
                new ModelServer(request -> request.body().path("messages").size() == 2
                        ? AgentCase.call(request, "bash", "{\"command\":\"" + command + "\"}")
                        : ModelServer.say(request, "```sh\n" + command + "\n```"))) {
            project.environment.put("OLLAMA_HOST", server.url());

            Ran ran = project.run().exits(0);

            assertThat(ran.counts("reference")).containsExactly(3, 0, 0);
            assertThat(ran.counts("one-script")).containsExactly(1, 2, 0);
            assertThat(ran.counts("shell")).containsExactly(1, 2, 0);
        }
    }

    @Test
    void thePromptStudyPassesItsCheck() {
        assertThat(project.study("check", example("prompts"))
                        .exits(0)
                        .json()
                        .path("trials")
                        .asInt())
                .isEqualTo(100);
    }

    @Test
    void theToolExampleRunsItsToolWhenTheModelCallsIt() {
        try (var server = new ModelServer(
                request -> request.body().has("tools") && request.prompt().contains("hinges does")
                        ? AgentCase.call(request, "stock", "{\"item\":\"Hinges\"}")
                        : ModelServer.say(request, request.prompt()))) {
            project.environment.put("OLLAMA_HOST", server.url());

            Ran ran = project.study("run", example("tools"), "--format", "json").exits(0);

            assertThat(ran.counts("alone")).containsExactly(0, 6, 0);
            assertThat(ran.counts("tool")).containsExactly(1, 5, 0);
        }
    }

    @Test
    void theLongConversationOutgrowsOnlyTheSmallContextThatHasNoSummaries() {
        try (var server = new ModelServer(request -> ModelServer.say(request, "word ".repeat(16)))) {
            project.environment.put("OLLAMA_HOST", server.url());

            Ran ran = project.study("run", example("long-conversation"), "--limit", "1", "--format", "json")
                    .exits(0);

            assertThat(ran.faults()).isEqualTo(Map.of("capacity", 1));
            assertThat(ran.json().path("usage").findValuesAsString("role")).containsOnlyOnce("summary");
        }
    }

    @Test
    void theSupportAgentIsGradedOnWhatItLeftInItsDatabase() {
        try (var server = new ModelServer(request -> {
            if (!request.body().has("tools")) {
                return ModelServer.say(request, request.raw().contains("[(") ? "###STOP###" : "Cancel it.");
            }
            return request.prompt().equals("Cancel it.")
                    ? AgentCase.call(request, "cancel", "{\"id\":1}")
                    : ModelServer.say(request, request.prompt());
        })) {
            project.environment.put("OPENAI_BASE_URL", server.url() + "/v1");
            project.environment.put("OPENAI_API_KEY", "sk-for-the-example");

            Ran ran = project.study("run", example("simulated-user"), "--format", "json")
                    .exits(0);

            assertThat(ran.counts("agent")).containsExactly(1, 3, 0);
        }
    }

    private static String example(String name) {
        return EXAMPLES.resolve(name).toString();
    }
}
