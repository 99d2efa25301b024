package dev.study.cli.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.agents.AgentCase;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.RealOllama;
import dev.study.testkit.RealPodman;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Slow
class TutorialsTest {
    private Project project;
    private UnaryOperator<String> localize = UnaryOperator.identity();

    @BeforeEach
    void makeProject(@TempDir Path folder) throws IOException {
        project = new Project(Files.createDirectory(folder.resolve("reader")));
    }

    @Test
    void everyTutorialIsFollowedBelow() throws IOException {
        assertThat(Page.manual().stream()
                        .filter(page -> !page.tutorial().isEmpty())
                        .map(Page::name))
                .containsExactlyInAnyOrder(
                        "README.md",
                        "docs/guides/compare-prompts.md",
                        "docs/guides/run-a-benchmark.md",
                        "docs/guides/test-a-rag-app.md",
                        "docs/guides/test-an-agent.md",
                        "docs/guides/container-tasks.md",
                        "docs/guides/judge-with-a-model.md",
                        "docs/guides/gate-a-pull-request.md",
                        "docs/guides/judge-delivered-code.md",
                        "docs/agents.md",
                        "docs/local-models.md",
                        "docs/grading.md",
                        "docs/measures.md",
                        "docs/evaluator.md",
                        "docs/ci.md");
    }

    @Test
    void theReadmeEndsInAVerdictWithNoCheckoutAndNoModel() throws IOException {
        follow("README.md");
    }

    @Test
    void aThirdPromptPaysOnlyForItsOwnTrials() throws IOException {
        assertThat(followGuide("compare-prompts", request -> ModelServer.say(request, "Billing.")))
                .hasSize(18);

        assertThat(counts("second", "asked")).containsExactly(2, 4, 0);
    }

    @Test
    void aBenchmarkIsSampledAndThenStopsEarly() throws IOException {
        String problems = IntStream.range(0, 60)
                .mapToObj(
                        "{\"unique_id\": \"p%1$d\", \"problem\": \"%1$d\", \"subject\": \"s\", \"answer\": \"7\"}\n"
                                ::formatted)
                .collect(joining());
        try (var hub = new ModelServer(request -> Answer.ok(problems))) {
            project.environment.put("HF_ENDPOINT", hub.url());
            project.environment.put(
                    "XDG_CACHE_HOME", project.folder.resolveSibling("cache").toString());

            assertThat(followGuide(
                            "run-a-benchmark",
                            request -> ModelServer.say(
                                    request, request.model().endsWith("4b") ? "\\boxed{7}" : "\\boxed{8}")))
                    .hasSize(40);
        }
    }

    @Test
    void aRagAppsSearchIsGradedApartFromItsAnswer() throws IOException {
        try (var app =
                new ModelServer(request -> Answer.ok("{\"answer\": \"Tuesday\", \"hits\": [{\"id\": \"hours\"}]}"))) {
            localize = text -> text.replace("http://localhost:8000", app.url());

            followGuide("test-a-rag-app", request -> ModelServer.say(request, request.prompt()));
        }

        assertThat(counts("second", "top-1")).containsExactly(1, 1, 0);
        assertThat(counts("second", "top-2")).containsExactly(2, 0, 0);
        assertThat(project.study("report", "second", "--format", "text").out())
                .containsPattern("recall .* top-1 +0.500")
                .containsPattern("recall .* top-2 +1.000")
                .containsPattern("recall .* live +0.500");
    }

    @Test
    void anAgentsToolCallsAreGradedAndReplayed() throws IOException {
        assertThat(followGuide("test-an-agent", callsOnce("stock", "{}", "12"))).hasSize(12);

        assertThat(counts("again", "mine")).containsExactly(3, 3, 0);
    }

    @Test
    void aContainerTaskIsAuditedAndSolved() throws IOException {
        project.environment.putAll(RealPodman.environment());
        localize = text -> text.replace("python:3.13-slim", RealPodman.IMAGE);

        followGuide("container-tasks", callsOnce("bash", "{\"command\": \"echo 1 4 9 16 >squares.txt\"}", "Done."));

        assertThat(counts("first", "shell")).containsExactly(1, 0, 0);
    }

    @Test
    void aJudgeLabelsEachReplyAndThenComparesThePairs() throws IOException {
        String verdict = "{\"reason\": \"It does.\", \"verdict\": \"achieved\"}";

        assertThat(followGuide("judge-with-a-model", request -> ModelServer.say(request, verdict)))
                .hasSize(12);

        assertThat(counts("judged", "new")).containsExactly(3, 0, 0);
    }

    @Test
    void aGatePassesAndThenFailsAPullRequest() throws IOException {
        follow("docs/guides/gate-a-pull-request.md");
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void deliveredCodeFailsOneOfItsRequirements() throws IOException {
        follow("docs/guides/judge-delivered-code.md");
    }

    @Test
    void theAgentReachesItsModelThroughTheGatewayAndIsReplayed() throws IOException {
        try (var server = new ModelServer(request -> ModelServer.say(request, "Paris."))) {
            project.environment.put("OLLAMA_HOST", server.url());

            follow("docs/agents.md");

            assertThat(server.requests).hasSize(1);
            assertThat(project.study("report", "first").counts("mine")).containsExactly(1, 0, 0);
        }
    }

    @Test
    void aLocalModelIsPinnedAndRunOnAnOwnedDaemon(@TempDir Path store) throws IOException {
        // The tiny model stands in a store of its own, under the name that the page pulls.
        Path real = RealOllama.get().store();
        Path library = Path.of("manifests/registry.ollama.ai/library");
        Files.copy(
                real.resolve(library).resolve(RealOllama.MODEL).resolve("latest"),
                Files.createDirectories(store.resolve(library).resolve("smollm2"))
                        .resolve("135m"));
        Files.createSymbolicLink(store.resolve("blobs"), real.resolve("blobs"));
        project.environment.put("OLLAMA_MODELS", store.toString());

        follow("docs/local-models.md");
    }

    @Test
    void aResultIsGradedAgainByAnotherRubric() throws IOException {
        follow("docs/grading.md");
    }

    @Test
    void twoColumnsAreComparedByAMeasure() throws IOException {
        follow("docs/measures.md");
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void theEvaluatorFindsTheFaultInTheDelivery() throws IOException {
        follow("docs/evaluator.md");
    }

    @Test
    void aGatePassesAndThenFailsTheJob() throws IOException {
        follow("docs/ci.md");
    }

    /** Follows a guide with a scripted Ollama, and gives the requests that it got. */
    private List<ModelServer.Request> followGuide(String name, ModelServer.Script model) throws IOException {
        try (var server = new ModelServer(model)) {
            project.environment.put("OLLAMA_HOST", server.url());
            follow("docs/guides/" + name + ".md");
            return server.requests;
        }
    }

    private static ModelServer.Script callsOnce(String tool, String arguments, String answer) {
        return request -> request.body().path("messages").size() == 1
                ? AgentCase.call(request, tool, arguments)
                : ModelServer.say(request, answer);
    }

    private List<Integer> counts(String result, String arm) {
        return project.study("report", result).counts(arm);
    }

    private void follow(String page) throws IOException {
        new Follower(project, localize).follow(new Page(page));
    }
}
