package dev.study.models.ollama;

import dev.study.models.ollama.OllamaException.Code;
import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.ExecutableFinder;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds out what to declare for an Ollama on this machine. It asks a daemon of its own, and never another. */
public final class InstalledOllama {
    private static final int FIRST_PORT = 11500;
    private static final int PORTS = 100;
    private static final Path SERVICE_STORE = Path.of("/usr/share/ollama/.ollama/models");

    private InstalledOllama() {}

    /** The {@code ollama} on an environment's {@code PATH}. */
    public static Optional<Path> executable(Map<String, String> environment) {
        return ExecutableFinder.find("ollama", ExecutableFinder.searchPath(environment), Path.of(""));
    }

    /** {@code OLLAMA_MODELS}, else the user's own store, else that of Ollama's Linux service. */
    public static Path store(Map<String, String> environment) {
        String named = environment.getOrDefault("OLLAMA_MODELS", "").strip();
        if (!named.isEmpty()) {
            return Path.of(named);
        }
        Path own = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".ollama", "models");
        return !holdsModels(own) && holdsModels(SERVICE_STORE) ? SERVICE_STORE : own;
    }

    /** A loopback port that is free now, and below the range that the system hands out by itself if it can be. */
    public static int freePort() {
        return IntStream.range(FIRST_PORT, FIRST_PORT + PORTS)
                .filter(port -> DaemonProcess.bind(port) != 0)
                .findFirst()
                .orElseGet(() -> DaemonProcess.bind(0));
    }

    /**
     * Settings for a daemon as it is now, on a port that the system has just found free.
     *
     * @param models those to pin. With none, every model of the store is pinned
     * @param environment the variables that the daemon inherits
     */
    public static DaemonSettings pin(
            Path executable, Path store, List<String> models, Map<String, String> environment) {
        Path file = realPath(executable);
        if (!holdsModels(store)) {
            throw new OllamaException(Code.MODEL, store + " holds no models: name Ollama's store, or pull one first");
        }
        var settings = new DaemonSettings()
                .executable(file)
                .digest(DaemonExecutableCheck.digest(file))
                .store(store.normalize())
                .from(Path.of(""), environment)
                .url(URI.create("http://127.0.0.1:" + DaemonProcess.bind(0)));
        Map<String, String> present = ask(settings);
        if (present.isEmpty()) {
            throw new OllamaException(Code.MODEL, store + " holds no models: pull one first");
        }
        for (String model : models.isEmpty() ? present.keySet() : models) {
            String digest = present.get(Pins.canonical(model));
            if (digest == null) {
                throw new OllamaException(
                        Code.MODEL,
                        Text.quote(model) + " is not in " + store + "\n  fix: "
                                + Node.suggest(model, present.keySet()));
            }
            settings.pin(model, digest);
        }
        return settings;
    }

    /** Sets the version, and returns the store's models. */
    private static Map<String, String> ask(DaemonSettings settings) {
        DaemonProcess process = DaemonProcess.launch(settings);
        try {
            Runnable guard = process.within(settings.readiness, () -> process.requireAlive(Duration.ZERO));
            var calls = new OllamaMetadataClient(
                    settings.url(), Map.of(), settings.budget, guard, exchange -> {}, text -> text);
            settings.version(OllamaMetadataChecks.version(process.awaitVersion(calls, settings.readiness), null));
            return OllamaMetadataChecks.tags(calls);
        } finally {
            process.stop(settings, ChildProcess::stop);
        }
    }

    private static boolean holdsModels(Path store) {
        return Files.isDirectory(store.resolve("manifests"));
    }

    private static Path realPath(Path executable) {
        try {
            return executable.toRealPath();
        } catch (IOException e) {
            throw new OllamaException(Code.DIGEST, Text.reason(e));
        }
    }
}
