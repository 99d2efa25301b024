package dev.study.cli.daemon;

import dev.study.cli.ModelCase;
import dev.study.core.Exchange;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.testkit.FakeOllama;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of owned daemons share. After each, nothing of its daemon is left, and a bystander still runs. */
@Slow
public abstract class DaemonCase extends ModelCase {
    public static final String PIN = FakeOllama.PIN;
    public static final String TINY = "arms: {a: {model: local/tiny}}\n";

    final String url = ModelServer.closedAddress();
    final int port = URI.create(url).getPort();
    Path executable;
    public String digest;
    private FakeOllama fake;

    @BeforeEach
    void installFake() throws IOException {
        fake = new FakeOllama(project);
        executable = fake.executable;
        digest = Sha256.of(executable);
        for (String script : List.of("asker.py", "killer.py")) {
            try (InputStream text = DaemonCase.class.getResourceAsStream("/dev/study/cli/daemon/" + script)) {
                Files.copy(text, project.folder.resolve(script));
            }
        }
    }

    @AfterEach
    void onlyTheBystanderIsLeft() {
        fake.assertStopped(port);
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
