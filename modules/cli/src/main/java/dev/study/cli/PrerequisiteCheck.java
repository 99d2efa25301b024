package dev.study.cli;

import dev.study.evaluator.internal.browser.BrowserExecutables;
import dev.study.models.ollama.InstalledOllama;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.process.internal.container.EngineProbe;
import dev.study.process.internal.sandbox.SandboxPreflight;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says which of the programs that Study can use are on this machine. */
public final class PrerequisiteCheck {
    private static final int LEAST_NODE = 20;
    private static final Pattern VERSION = Pattern.compile("(\\d{1,6})(?:\\.\\d+)+");

    private PrerequisiteCheck() {}

    /**
     * @param path where it is, when it is installed
     * @param problem why it cannot be used, when it cannot
     * @param install how to get it
     */
    public record Part(
            String name,
            boolean installed,
            boolean usable,
            @Nullable String path,
            @Nullable String version,
            @Nullable String problem,
            String unlocks,
            String install) {}

    /** Looks on the {@code PATH} of an environment, tries a sandbox, and asks the container engine about itself. */
    public static List<Part> examine(Map<String, String> environment) {
        Optional<Path> bubblewrap = SandboxPreflight.find("bwrap");
        Optional<Path> socat = SandboxPreflight.find("socat");
        Optional<Path> chromium = find(environment, BrowserExecutables.NAMES);
        Optional<Path> node = find(environment, List.of("node"));
        Optional<String> nodeVersion = version(node, "--version", environment);
        boolean oldNode = nodeVersion
                .filter(version -> Integer.parseInt(version.split("\\.", 2)[0]) < LEAST_NODE)
                .isPresent();
        Optional<ContainerEngine> engine = ContainerEngine.find(environment);
        return List.of(
                part(
                        "bubblewrap",
                        bubblewrap,
                        version(bubblewrap, "--version", environment),
                        SandboxPreflight.problem(false),
                        "the sandbox, on Linux only: study evaluate and the tests assertion",
                        "sudo apt-get install bubblewrap"),
                part(
                        "socat",
                        socat,
                        version(socat, "-V", environment),
                        SandboxPreflight.problem(true),
                        "ways in and out of the sandbox: sandbox: true for arms, services and the browser",
                        "sudo apt-get install socat"),
                part(
                        "container engine",
                        engine.map(ContainerEngine::program),
                        version(engine.map(ContainerEngine::program), "--version", environment),
                        engine.flatMap(EngineProbe::problem),
                        "containers for arms, tools and tests",
                        ContainerEngine.INSTALL),
                part(
                        "Chromium",
                        chromium,
                        version(chromium, "--version", environment),
                        Optional.empty(),
                        "the evaluator's browser checks",
                        "sudo apt-get install chromium"),
                part(
                        "Node",
                        node,
                        nodeVersion,
                        Optional.of("the browser checks need version " + LEAST_NODE + " or later")
                                .filter(unused -> oldNode),
                        "the evaluator's browser checks, and workers in JavaScript",
                        "version " + LEAST_NODE + " or later, from https://nodejs.org"),
                // Asked for its version, Ollama would call whatever daemon listens on its port.
                part(
                        "Ollama",
                        InstalledOllama.executable(environment),
                        Optional.empty(),
                        Optional.empty(),
                        "local models, and a daemon that a study owns",
                        "https://ollama.com/download"));
    }

    private static Part part(
            String name,
            Optional<Path> path,
            Optional<String> version,
            Optional<String> problem,
            String unlocks,
            String install) {
        return new Part(
                name,
                path.isPresent(),
                path.isPresent() && problem.isEmpty(),
                path.map(Path::toString).orElse(null),
                version.orElse(null),
                problem.orElse(null),
                unlocks,
                install);
    }

    private static Optional<Path> find(Map<String, String> environment, List<String> names) {
        return names.stream()
                .flatMap(name ->
                        ExecutableFinder.find(name, ExecutableFinder.searchPath(environment), Path.of("")).stream())
                .findFirst();
    }

    private static Optional<String> version(Optional<Path> program, String flag, Map<String, String> environment) {
        if (program.isEmpty()) {
            return Optional.empty();
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            var launch = new LaunchSpec(
                    List.of(program.get().toString(), flag), scratch.work(), scratch.environment(environment));
            return new ProcessRunner(launch)
                    .complete(new byte[0], 1 << 16, Duration.ofSeconds(20))
                    .text()
                    .flatMap(text -> VERSION.matcher(text).results().findFirst())
                    .map(found -> found.group());
        } catch (IOException unrunnable) {
            return Optional.empty();
        }
    }
}
