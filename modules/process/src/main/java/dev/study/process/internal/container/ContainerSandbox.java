package dev.study.process.internal.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxDescription;
import dev.study.process.internal.sandbox.SandboxResource;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.process.internal.sandbox.SandboxedService;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs a program in a fresh container that has a sandbox's mounts, and tells of it as the sandbox would. */
public record ContainerSandbox(ContainerEngine engine, ContainerSettings settings) {
    /** The {@code container} of hidden tests or of an evaluation, if {@code owner} has one. */
    public static Optional<DeclaredContainer> declaredIn(Node owner, Map<String, String> environment) {
        Node node = owner.get(DeclaredContainer.KEY);
        if (!node.present()) {
            return Optional.empty();
        }
        var declared = new DeclaredContainer(node, node, environment);
        declared.requireImage();
        Stream.of(owner.get("runtime"), node.get("workdir"))
                .filter(Node::present)
                .forEach(key -> key.problem(
                        Text.quote(key.name()) + " does not apply to a container that grades",
                        "remove it; the image supplies the tools, and Study the working folder"));
        return Optional.of(declared);
    }

    public static ContainerSandbox of(DeclaredContainer declared, Function<String, JsonNode> row) throws IOException {
        ContainerSettings settings = declared.settings(DeclaredContainer.VERIFIER, row, Optional.empty());
        return new ContainerSandbox(
                declared.engine().orElseThrow(),
                settings.withWorkdir(settings.image().workdir()));
    }

    /** What a record says of it, in place of what it would say of {@code sandbox}. */
    public SandboxDescription conditions(Sandbox sandbox) {
        return new SandboxDescription(
                network(sandbox).equals(ContainerSettings.OPEN) ? ContainerSettings.OPEN : "loopback-only",
                sandbox.conditions().reaches(),
                sandbox.conditions().serves(),
                places(sandbox, false),
                places(sandbox, true),
                sandbox.conditions().caps().withMemory(settings.memoryBytes()).withProcesses(Container.MOST_PROCESSES));
    }

    private String network(Sandbox sandbox) {
        return sandbox.conditions().network().equals(ContainerSettings.OPEN)
                ? ContainerSettings.OPEN
                : settings.network();
    }

    private static List<String> places(Sandbox sandbox, boolean writable) {
        return sandbox.shown().stream()
                .filter(mount -> mount.writable() == writable)
                .map(mount -> mount.at().toString())
                .toList();
    }

    /** The first of these commands that fails in the bare image, and how. */
    public Optional<String> unmet(List<List<String>> commands) throws IOException {
        for (List<String> argv : commands) {
            var launch = new LaunchSpec(argv, Path.of("/"), Map.of());
            SandboxRunResult outcome = run(Sandbox.create(), launch, new byte[0], Duration.ofMinutes(2));
            if (!outcome.succeeded()) {
                return Optional.of(Text.quote(String.join(" ", argv)) + " " + outcome.describe());
            }
        }
        return Optional.empty();
    }

    /** As {@link Sandbox#run}. */
    public SandboxRunResult run(Sandbox sandbox, LaunchSpec launch, byte[] input, Duration time) throws IOException {
        return run(sandbox, launch, input, time, container -> {});
    }

    /** What to do with a container in which a program has succeeded, before it is removed. */
    public interface OnSuccess {
        void use(Container container) throws IOException;
    }

    public SandboxRunResult run(Sandbox sandbox, LaunchSpec launch, byte[] input, Duration time, OnSuccess then)
            throws IOException {
        SandboxDescription conditions = conditions(sandbox);
        try (Container container = open(sandbox)) {
            Environment.Ended ended = container
                    .as(ownerOfMounts(sandbox))
                    .run(launch, input, conditions.caps().outputBytes(), time);
            ProcessResult finished = ended.result();
            if (container.closed()) {
                throw new IOException(engine.name() + " stopped answering");
            }
            Optional<SandboxResource> cap = switch (finished.ending()) {
                case OVERSIZED -> Optional.of(SandboxResource.OUTPUT);
                case TIMED_OUT -> Optional.of(SandboxResource.TIME);
                case EXITED, CANCELLED -> ended.limit().map(limit -> SandboxResource.MEMORY);
            };
            var result = new SandboxRunResult(finished, finished.stderr().getBytes(UTF_8), cap, conditions);
            if (result.succeeded()) {
                then.use(container);
            }
            return result;
        }
    }

    /** As {@link Sandbox#start}. */
    public SandboxedService start(Sandbox sandbox, LaunchSpec launch) throws IOException {
        String owner = ownerOfMounts(sandbox);
        return SandboxedService.start(
                new ContainerServiceControl(open(sandbox), owner, launch),
                conditions(sandbox).caps());
    }

    /** A container with the sandbox's mounts and relays. */
    private Container open(Sandbox sandbox) throws IOException {
        List<Container.Mount> mounts = new ArrayList<>(ContainerRelay.mounts(sandbox.relayed()));
        sandbox.shown().forEach(mount -> mounts.add(new Container.Mount(mount.source(), mount.at(), mount.writable())));
        Container container = engine.start(settings.withNetwork(network(sandbox)), mounts, Optional.empty());
        try {
            if (!sandbox.relayed().isEmpty()) {
                String script = ContainerRelay.script(sandbox.relayed());
                engine.call(
                        engine.patience(),
                        "exec",
                        "--user=" + ownerOfMounts(sandbox),
                        container.name(),
                        "sh",
                        "-c",
                        script);
            }
            return container;
        } catch (IOException e) {
            container.close();
            throw e;
        }
    }

    /** Under podman the container's root is whoever runs it. Docker maps no user. */
    private String ownerOfMounts(Sandbox sandbox) throws IOException {
        List<Sandbox.Shown> mounts = sandbox.shown();
        return engine.isPodman() || mounts.isEmpty()
                ? "0"
                : String.valueOf(Files.getAttribute(mounts.get(0).source(), "unix:uid"));
    }
}
