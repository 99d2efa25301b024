package dev.study.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.cli.ModelCase;
import dev.study.core.Exchange;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.models.ollama.DaemonSettings;
import dev.study.process.internal.ExecutableFinder;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of owned daemons share. After each, nothing of its daemon is left, and a bystander still runs. */
@Slow
public abstract class DaemonCase extends ModelCase {
    public static final String PIN = "a".repeat(64);
    public static final String TINY = "arms: {a: {model: local/tiny}}\n";

    /** The interpreter's own file, and the folder in which a copy of it finds its library. */
    private static List<String> python;

    final String url = ModelServer.closedAddress();
    final int port = URI.create(url).getPort();
    Path executable;
    public String digest;
    private Process bystander;

    /** A script may not be a daemon, so the fake one is a copy of the interpreter with the script as its argument. */
    @BeforeEach
    void installFake() throws IOException {
        if (python == null) {
            Process asked = new ProcessBuilder(
                            "python3",
                            "-c",
                            "import os, sys; print(os.path.realpath(sys.executable)); print(sys.base_prefix)")
                    .start();
            python = new String(asked.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
        }
        executable = Files.copy(
                Path.of(python.get(0)), project.folder.resolve("ollama"), StandardCopyOption.COPY_ATTRIBUTES);
        digest = Sha256.of(executable);
        for (String script : List.of("fake_ollama.py", "asker.py", "killer.py")) {
            try (InputStream text = DaemonCase.class.getResourceAsStream("/dev/study/cli/daemon/" + script)) {
                Files.copy(text, project.folder.resolve(script));
            }
        }
        project.environment.put("PYTHONHOME", python.get(1));
        ExecutableFinder.awaitWritten();
        var builder = new ProcessBuilder(executable.toString(), "-c", "input()");
        builder.environment().putAll(project.environment);
        bystander = builder.start();
    }

    @AfterEach
    void onlyTheBystanderIsLeft() {
        try {
            assertThat(ProcessHandle.allProcesses()
                            .filter(process ->
                                    process.info().commandLine().orElse("").contains(project.folder + "/")))
                    .containsExactly(bystander.toHandle());
            assertThatThrownBy(() -> new Socket("127.0.0.1", port).close()).isInstanceOf(ConnectException.class);
        } finally {
            bystander.destroyForcibly();
        }
    }

    public void fault(String name) {
        project.write("fault", name);
    }

    /** The provider {@code local} on the fake daemon. Each argument is such as ", grace: 50". */
    public String owned(String inDaemon, String inProvider) {
        return """
                providers:
                  local:
                    {wire: ollama, url: "%s", pins: {tiny: %s}%s,
                     daemon: {executable: "%s", digest: %s, version: 0.24.0, store: models, arguments: [fake_ollama.py]%s}}
                """.formatted(url, PIN, inProvider, executable, digest, inDaemon);
    }

    DaemonSettings settings() {
        return new DaemonSettings()
                .url(URI.create(url))
                .executable(executable)
                .digest(digest)
                .version("0.24.0")
                .store(project.folder.resolve("models"))
                .pin("tiny", PIN)
                .arguments(List.of("fake_ollama.py"))
                .from(project.folder, project.environment);
    }

    /** The routes that the fake daemon was asked for. */
    List<String> requests() throws IOException {
        Path log = project.folder.resolve("requests");
        return Files.exists(log) ? Files.readAllLines(log) : List.of();
    }

    List<Exchange> metadata(String result, int trial) {
        try (Result opened = project.open(result)) {
            return opened.metadata(opened.trials().get(trial), 1);
        }
    }
}
