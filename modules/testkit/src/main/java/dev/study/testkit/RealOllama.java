package dev.study.testkit;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * One real {@code ollama serve} for the test JVM, with a store and a loopback port of its own. Its one model writes
 * gibberish, a token for each byte, and never stops by itself; a schema with {@code const} scripts the reply.
 */
public final class RealOllama {
    public static final String MODEL = "tiny";

    private static final Pattern LISTENING = Pattern.compile("Listening on (127\\.0\\.0\\.1:\\d+) ");
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static @Nullable RealOllama shared;

    private final Path executable;
    private final Path home;
    private final String address;

    private RealOllama(Path executable) throws IOException, InterruptedException {
        this.executable = executable;
        home = Files.createTempDirectory("study-ollama");
        Process daemon = start("daemon", "127.0.0.1:0", executable.toString(), "serve");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(daemon)));
        address = awaitAddress(daemon);
        String script = Repository.ROOT.resolve("tools/tiny_model.py").toString();
        run("model", "python3", script, "model");
        run("create", executable.toString(), "create", MODEL, "-f", "model/Modelfile");
    }

    /** Starts the daemon on first use. Without Ollama the calling test is skipped, except in CI, where it fails. */
    public static synchronized RealOllama get() {
        if (shared == null) {
            try {
                shared = new RealOllama(onPath());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    public Path store() {
        return home.resolve("store");
    }

    /** Without {@code /v1}. */
    public String url() {
        return "http://" + address;
    }

    /** A study's line that declares the daemon as the provider {@code lab}. {@code more} is such as ", resends: 0". */
    public String provider(String wire, String more) {
        return "providers: {lab: {wire: %s, url: \"%s\"%s}}\n"
                .formatted(wire, url() + (wire.equals("openai") ? "/v1" : ""), more);
    }

    /**
     * A test that hangs up in mid-stream must end with this. Now and then Ollama keeps the slot of such a stream, and
     * every later request to the model waits for it until the model is unloaded.
     */
    public void unload() throws IOException, InterruptedException {
        run("stop", executable.toString(), "stop", MODEL);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (isLoaded()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError(MODEL + " is still loaded:\n" + Files.readString(log("daemon")));
            }
            Thread.sleep(20);
        }
    }

    private boolean isLoaded() throws IOException {
        try (InputStream reply = URI.create(url() + "/api/ps").toURL().openStream()) {
            return !JsonMapper.shared()
                    .readTree(reply.readAllBytes())
                    .path("models")
                    .isEmpty();
        }
    }

    private static Path onPath() {
        String missing = "ollama is not on PATH, so the tests against a real model server cannot run";
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "ollama").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseGet(() -> {
                    if ("true".equals(System.getenv("CI"))) {
                        throw new AssertionError(missing);
                    }
                    return abort(missing);
                });
    }

    private Process start(String name, String host, String... argv) throws IOException {
        var builder = new ProcessBuilder(argv)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(name).toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", System.getenv("PATH"),
                        "HOME", home.toString(),
                        "OLLAMA_HOST", host,
                        "OLLAMA_MODELS", home.resolve("store").toString(),
                        "OLLAMA_NO_CLOUD", "1"));
        return builder.start();
    }

    private void run(String name, String... argv) throws IOException, InterruptedException {
        Process process = start(name, address, argv);
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new AssertionError(List.of(argv) + " failed:\n" + Files.readString(log(name)));
        }
    }

    private String awaitAddress(Process daemon) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!daemon.waitFor(20, TimeUnit.MILLISECONDS) && Instant.now().isBefore(deadline)) {
            Matcher announced = LISTENING.matcher(Files.readString(log("daemon")));
            if (announced.find()) {
                return announced.group(1);
            }
        }
        throw new AssertionError(executable + " did not start:\n" + Files.readString(log("daemon")));
    }

    private Path log(String name) {
        return home.resolve(name + ".log");
    }

    /** Runners outlive a daemon that is killed, so they are listed first and killed too. */
    private void stop(Process daemon) {
        List<ProcessHandle> runners = daemon.descendants().toList();
        daemon.destroy();
        daemon.onExit().completeOnTimeout(daemon, 5, TimeUnit.SECONDS).join().destroyForcibly();
        runners.forEach(ProcessHandle::destroyForcibly);
        try (Stream<Path> paths = Files.walk(home)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
