package dev.study.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.RealOllama;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Slow
class TutorialsTest {
    private Project project;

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
                        "docs/first-study.md",
                        "docs/agents.md",
                        "docs/local-models.md",
                        "docs/grading.md",
                        "docs/measures.md",
                        "docs/evaluator.md",
                        "docs/ci.md");
    }

    @Test
    void theReadmeReplaysItsRecording() throws IOException {
        Files.createSymbolicLink(project.folder.resolve("examples"), Repository.ROOT.resolve("examples"));

        follow("README.md");
    }

    @Test
    void theFirstStudyAsksTheModelAboutEachTicketOnce() throws IOException {
        try (var server = new ModelServer(request -> ModelServer.say(request, "\"billing\""))) {
            project.environment.put("OLLAMA_HOST", server.url());

            follow("docs/first-study.md");

            assertThat(server.requests).hasSize(12);
        }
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

    private void follow(String page) throws IOException {
        new Follower(project).follow(new Page(page));
    }
}
