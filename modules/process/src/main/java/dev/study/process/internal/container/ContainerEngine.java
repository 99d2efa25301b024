package dev.study.process.internal.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code podman} or {@code docker} command, used through the verbs that both have. Any thread may call it. */
public final class ContainerEngine {
    /** Names the command, or gives its path. */
    public static final String VARIABLE = "STUDY_CONTAINER_ENGINE";

    public static final String INSTALL = "install podman or docker, or set " + VARIABLE + " to its path";

    /** For verbs whose time grows with the data that they move. */
    public static final Duration TRANSFER_TIME = Duration.ofMinutes(30);

    /** What an engine reads to find its settings, store and registries. It gets no other variable, so no provider's key. */
    private static final Pattern OWN_VARIABLES = Pattern.compile(
            "PATH|HOME|USER|TMPDIR|SSH_AUTH_SOCK|(XDG|DBUS|CONTAINERS?|PODMAN|DOCKER|BUILDAH|BUILDKIT|REGISTRY|STORAGE|SSL_CERT)_\\w+"
                    + "|(?i:(https?|no)_proxy)");

    private final Path program;
    private final Map<String, String> variables = new TreeMap<>();
    private final Duration patience;
    private final Map<Object, ContainerImage> resolved = new HashMap<>();

    /** {@code patience} is how long a quick verb may take before the engine counts as hung. */
    public ContainerEngine(Path program, Map<String, String> environment, Duration patience) {
        this.program = program;
        this.patience = patience;
        variables.putAll(environment);
        variables.keySet().removeIf(OWN_VARIABLES.asMatchPredicate().negate());
    }

    /** The one that {@link #VARIABLE} names, else podman, else docker. */
    public static Optional<ContainerEngine> find(Map<String, String> environment) {
        String named = environment.getOrDefault(VARIABLE, "");
        return (named.isBlank() ? Stream.of("podman", "docker") : Stream.of(named))
                .flatMap(name ->
                        ExecutableFinder.find(name, ExecutableFinder.searchPath(environment), Path.of("")).stream())
                .findFirst()
                .map(path -> new ContainerEngine(path, environment, Duration.ofSeconds(60)));
    }

    public Path program() {
        return program;
    }

    public String name() {
        return String.valueOf(program.getFileName());
    }

    boolean isPodman() {
        return name().startsWith("podman");
    }

    public Duration patience() {
        return patience;
    }

    /** For a caller that reads a verb's output as it comes, such as that of {@code save}. */
    public LaunchSpec launch(List<String> arguments) {
        return launch(arguments, Map.of());
    }

    LaunchSpec launch(List<String> arguments, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(more);
        return new LaunchSpec(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList(), Path.of("/"), all);
    }

    /** Runs a verb that must succeed, and gives what it printed. */
    public String call(Duration time, String... arguments) throws IOException {
        ProcessResult result = attempt(time, 16 << 20, arguments);
        requireSuccess(arguments[0], result);
        return new String(result.stdout(), UTF_8).strip();
    }

    private void requireSuccess(String verb, ProcessResult result) throws IOException {
        if (!result.succeeded()) {
            throw new IOException(name() + " " + verb + " " + result.describe());
        }
    }

    private ProcessResult attempt(Duration time, long mostOutput, String... arguments) throws IOException {
        ProcessResult result = new ProcessRunner(launch(List.of(arguments))).complete(new byte[0], mostOutput, time);
        if (result.ending() == ProcessResult.Ending.TIMED_OUT) {
            throw hung(arguments[0], time);
        }
        return result;
    }

    IOException hung(String verb, Duration time) {
        return new IOException(name() + " " + verb + " did not answer within " + time.toMillis() + " ms");
    }

    /** An image that the engine already holds. */
    public ContainerImage inspect(String name) throws IOException {
        return ContainerImage.of(Json.parseOrMissing(call(patience, "image", "inspect", "--", name))
                .path(0));
    }

    /** Finds an image, and pulls it if the engine lacks it. One under {@code localhost/} has no registry. */
    public synchronized ContainerImage image(String name, Consumer<String> progress) throws IOException {
        ContainerImage image = resolved.get(name);
        if (image == null) {
            ProcessResult held = attempt(patience, 16 << 20, "image", "inspect", "--", name);
            if (held.succeeded()) {
                image = ContainerImage.of(
                        Json.parseOrMissing(new String(held.stdout(), UTF_8)).path(0));
            } else if (name.startsWith("localhost/")) {
                throw new IOException(name() + " image inspect " + held.describe());
            } else {
                progress.accept("Pulling the image " + Text.quote(name));
                requireSuccess("pull", attempt(TRANSFER_TIME, ProcessRunner.DISCARD, "pull", "--", name));
                image = inspect(name);
            }
            resolved.put(name, image);
        }
        return image;
    }

    /** Builds a folder's Dockerfile, once. The engine's cache makes a later build of the same folder quick. */
    public synchronized ContainerImage build(Path folder, Duration time, Consumer<String> progress) throws IOException {
        Path context = folder.toAbsolutePath().normalize();
        ContainerImage image = resolved.get(context);
        if (image == null) {
            progress.accept("Building the image in " + Text.quote(context.toString()));
            try (ScratchFolder scratch = ScratchFolder.create()) {
                Path id = scratch.work().resolve("id");
                String[] build = {"build", "--force-rm", "--iidfile", id.toString(), context.toString()};
                requireSuccess("build", attempt(time, ProcessRunner.DISCARD, build));
                image = inspect(Files.readString(id).strip());
            }
            resolved.put(context, image);
        }
        return image;
    }

    /** Starts a container with nothing of the host's in it. */
    public Container start(ContainerSettings settings) throws IOException {
        return start(settings, List.of(), Optional.empty());
    }

    /** Starts a container, whose loopback leads to {@code relay}'s port of the host, if there is one. */
    public Container start(ContainerSettings settings, List<Container.Mount> mounts, Optional<ContainerRelay> relay)
            throws IOException {
        return start(settings, mounts, relay, "true");
    }

    /** The same, after a shell command that may need root. The first process tries it, which spares a call of the engine. */
    public Container start(
            ContainerSettings settings,
            List<Container.Mount> mounts,
            Optional<ContainerRelay> relay,
            String preparation)
            throws IOException {
        return Container.start(this, settings, mounts, relay, preparation);
    }
}
