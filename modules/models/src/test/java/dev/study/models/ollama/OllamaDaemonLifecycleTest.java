package dev.study.models.ollama;

import static dev.study.testkit.FakeOllama.PIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Sha256;
import dev.study.models.ollama.OllamaDaemon.Event;
import dev.study.testkit.FakeOllama;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import dev.study.testkit.TestFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class OllamaDaemonLifecycleTest {
    private final URI url = URI.create(ModelServer.closedAddress());
    private TestFolder project;
    private FakeOllama fake;

    @BeforeEach
    void installFake(@TempDir Path folder) throws IOException {
        project = new TestFolder(folder);
        fake = new FakeOllama(project);
    }

    @AfterEach
    void onlyTheBystanderIsLeft() {
        fake.assertStopped(url.getPort());
    }

    private DaemonSettings settings() throws IOException {
        return new DaemonSettings()
                .url(url)
                .executable(fake.executable)
                .digest(Sha256.of(fake.executable))
                .version("0.24.0")
                .store(project.folder.resolve("models"))
                .pin("tiny", PIN)
                .arguments(List.of(FakeOllama.SCRIPT))
                .from(project.folder, project.environment);
    }

    @Test
    void listenersHearEachStepAndCannotBreakAny() throws IOException {
        List<Event> heard = new ArrayList<>();
        var daemon = new OllamaDaemon(settings());
        daemon.listen(event -> {
                    throw new AssertionError(event);
                })
                .listen(event -> daemon.close())
                .listen(heard::add);

        try (daemon) {
            assertThat(daemon.start().models()).containsEntry("tiny:latest", new Verified.Model(PIN, 4096L));
            daemon.unload();
        }

        assertThat(heard).containsExactly(Event.LAUNCHED, Event.VERIFIED, Event.UNLOADED, Event.STOPPED);
    }

    @Test
    void callsOutOfOrderAreRefused() throws IOException {
        var daemon = new OllamaDaemon(settings());
        try (daemon) {
            assertThatThrownBy(daemon::unload).hasMessageContaining("(state)");
            daemon.start();
            assertThatThrownBy(daemon::start).hasMessageContaining("(state)");
            assertThat(daemon.verify().version()).isEqualTo("0.24.0");
        }

        daemon.close();
        assertThatThrownBy(daemon::verify).hasMessageContaining("(state)");
        assertThatThrownBy(daemon::start).hasMessageContaining("(state) a stopped daemon does not restart");
    }

    @Test
    void aRunnerThatOutlivesTheDaemonMayFinishWithinTheDrain() throws IOException {
        project.write("fault", "lingers");

        try (var daemon = new OllamaDaemon(settings().drain(Duration.ofMinutes(1)))) {
            daemon.start();
        }

        assertThat(project.folder.resolve("drained")).exists();
    }

    @Test
    void aMetadataCallEndsAtItsTimeout() throws IOException {
        var budget = MetadataBudget.unlimited().withTimeout(Duration.ofMillis(1));
        project.write("fault", "hangs");

        try (var daemon = new OllamaDaemon(settings().metadata(budget))) {
            assertThatThrownBy(daemon::start).hasMessageContaining("no whole reply came within 1 ms");
        }
    }

    @Test
    void closingFromAnotherThreadAbortsAStart() throws IOException {
        project.write("fault", "silent");
        var launched = new CompletableFuture<Event>();
        var daemon = new OllamaDaemon(settings()).listen(launched::complete);
        CompletableFuture<Receipt> starting = CompletableFuture.supplyAsync(daemon::start);

        launched.join();
        daemon.close();

        assertThatThrownBy(starting::join).hasMessageContaining("(aborted)");
    }
}
