package dev.study.models.ollama;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OllamaDaemonTest {
    /** No test can make a process that outlives a kill, so only the kill's report is scripted. */
    @Test
    void aStopThatIsNotConfirmedIsTheRefusalThatCounts(@TempDir Path store) throws IOException {
        Path shell = Path.of("/bin/sh").toRealPath();
        var settings = new DaemonSettings()
                .url(URI.create("http://127.0.0.1:" + DaemonProcess.bind(0)))
                .executable(shell)
                .digest(Sha256.of(shell))
                .version("0.24.0")
                .store(store)
                .pin("tiny", "a".repeat(64))
                .arguments(List.of("-c", "exec sleep 60"))
                .readiness(Duration.ofMillis(50));
        List<Long> killed = new ArrayList<>();
        List<OllamaDaemon.Event> heard = new ArrayList<>();
        var daemon = new OllamaDaemon(settings, child -> killed.add(child.pid()) && !child.stop()).listen(heard::add);

        assertThatThrownBy(daemon::start).hasMessageContaining("(cleanup)");
        assertThat(heard).containsExactly(OllamaDaemon.Event.LAUNCHED);
        assertThat(killed)
                .singleElement()
                .satisfies(pid -> assertThat(ProcessHandle.of(pid)).isEmpty());
    }

    @Test
    void settingsWithAPartMissingAreInvalid() {
        assertThatThrownBy(() -> new OllamaDaemon(new DaemonSettings().version("0.24.0")))
                .hasMessageContaining("(invalid)");
    }

    @ParameterizedTest
    @CsvSource({
        "Tiny, tiny:latest",
        "registry.ollama.ai/library/qwen3:4B, qwen3:4b",
        "hf.co/Team/Model, hf.co/team/model:latest",
        "host:5000/team/model, host:5000/team/model:latest"
    })
    void aNameIsReadAsOllamaReadsIt(String typed, String canonical) {
        assertThat(Pins.canonical(typed)).isEqualTo(canonical);
    }
}
