package dev.study.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real {@code temporal server start-dev}, on a loopback port of its own. */
public final class RealTemporal implements AutoCloseable {
    private static @Nullable RealTemporal shared;

    public final String address = ModelServer.closedAddress().substring("http://".length());
    private final Path home;
    private final List<String> options;
    private Process server;

    public RealTemporal(Path home, String... options) {
        this.home = home;
        this.options = List.of(options);
        start();
    }

    /** One for the test JVM. Tests keep apart by their task queues. */
    public static synchronized RealTemporal get() throws IOException {
        if (shared == null) {
            shared = new RealTemporal(
                    Files.createTempDirectory(Path.of("target"), "temporal").toAbsolutePath(), "--namespace", "second");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    public void start() {
        List<String> argv = new ArrayList<>(List.of(
                "server",
                "start-dev",
                "--ip",
                "127.0.0.1",
                "--port",
                address.split(":")[1],
                "--headless",
                "--dynamic-config-value",
                "frontend.enableServerVersionCheck=false"));
        argv.addAll(options);
        server = spawn(command(argv)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("server.log").toFile()));
        Await.await(() -> !server.isAlive()
                || ask("operator", "namespace", "describe", "--namespace", "default")
                        .contains("Registered"));
        assertThat(server.isAlive()).as("the server runs; see %s", home).isTrue();
    }

    /** What Temporal's own command prints. */
    public String ask(String... words) {
        List<String> argv = new ArrayList<>(List.of(words));
        argv.addAll(List.of("--address", address));
        try (InputStream out = spawn(command(argv).redirectError(ProcessBuilder.Redirect.DISCARD))
                .getInputStream()) {
            return new String(out.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessBuilder command(List<String> words) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("temporal"), words.stream()).toList())
                .directory(home.toFile());
        builder.environment().clear();
        builder.environment().putAll(Map.of("HOME", home.toString(), "TEMPORAL_VERSION_CHECK_DISABLED", "1"));
        return builder;
    }

    private static Process spawn(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            if ("true".equals(System.getenv("CI"))) {
                throw new UncheckedIOException(e);
            }
            return abort("temporal is not on PATH, so the tests against a real cluster cannot run");
        }
    }

    public void kill() {
        server.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
