package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.delivery.DeliveryWorkingCopy;
import dev.study.evaluator.internal.prepare.PackageSettings;
import dev.study.evaluator.internal.prepare.PrepareStep;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerSandbox;
import dev.study.process.internal.container.ContainerSnapshot;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a manifest's {@code prepare}, and keeps what it makes for every later program: in the delivery's copy, in
 * {@code /tmp} with its home folder, and anywhere in a container.
 */
final class DeliveryPreparation implements AutoCloseable {
    /** Downloads go here, so that no check's {@code /tmp} has to be filled with them. */
    private static final String CACHE = "study-cache";

    private static final Map<String, String> VARIABLES = Map.of(
            "npm_config_cache",
            "/tmp/" + CACHE + "/npm",
            "npm_config_userconfig",
            "/tmp/home/.npmrc",
            "npm_config_update_notifier",
            "false",
            "PIP_CACHE_DIR",
            "/tmp/" + CACHE + "/pip",
            "UV_CACHE_DIR",
            "/tmp/" + CACHE + "/uv",
            // The system is read-only or a container's, so there is none to break. Pip then installs in the home
            // folder.
            "PIP_BREAK_SYSTEM_PACKAGES",
            "1");

    private final DeliverySandbox deliverySandbox;
    private final ExecutionSettings settings;
    private final Map<String, String> environment;
    private final Deque<ContainerSnapshot> images = new ArrayDeque<>();
    private @Nullable ScratchFolder tmp;
    private @Nullable PackageSettings packages;
    private int done;

    DeliveryPreparation(DeliverySandbox deliverySandbox, ExecutionSettings settings, Map<String, String> environment) {
        this.deliverySandbox = deliverySandbox;
        this.settings = settings;
        this.environment = environment;
    }

    /** The fact is unmet if the command did not succeed. */
    ProbeResult run(PrepareStep step) throws IOException, ObservationRefusedException {
        Path folder = tmp();
        Sandbox sandbox = deliverySandbox.writingIn(folder);
        Map<String, String> variables = new HashMap<>(VARIABLES);
        if (step.network() && packages != null) {
            sandbox = packages.showIn(sandbox.hostNetwork());
            variables.putAll(packages.variables());
        }
        variables.keySet().removeAll(settings.toolchain().environment().keySet());
        SandboxRunResult outcome;
        try {
            outcome = run(sandbox, new LaunchSpec(step.argv(), DeliverySandbox.DELIVERY, variables), step.timeout());
        } catch (SandboxException e) {
            if (!e.missingProgram()) {
                throw e;
            }
            throw ObservationRefusedException.missingTool(step.argv().get(0));
        }
        ObjectNode content = Json.object().set("argv", Json.of(step.argv()));
        content.put("exit", outcome.exited() ? outcome.finished().exit() : null);
        ProbeResult.putText(content, "stdout", outcome.finished().stdout());
        ProbeResult.putText(content, "stderr", outcome.stderr());
        if (!outcome.succeeded()) {
            content.put(ProbeResult.UNMET, Text.quote(String.join(" ", step.argv())) + " " + outcome.describe());
        }
        if (++done == settings.prepare().size()) {
            DurableFiles.delete(folder.resolve(CACHE));
        }
        DeliveryWorkingCopy copy = deliverySandbox.copy().orElseThrow();
        deliverySandbox.startFrom(folder, searchPath(copy));
        return ProbeResult.of(
                        content, deliverySandbox.commandConditions(sandbox).put("timeout", step.timeout()))
                .voidedBy(copy.changed());
    }

    private Path tmp() throws IOException {
        if (tmp == null) {
            tmp = ScratchFolder.create();
            if (settings.prepare().stream().anyMatch(PrepareStep::network)) {
                packages = new PackageSettings(environment);
                packages.writeIn(Files.createDirectory(tmp.work().resolve("home")));
            }
        }
        return tmp.work();
    }

    private SandboxRunResult run(Sandbox sandbox, LaunchSpec launch, long timeout) throws IOException {
        Optional<ContainerSandbox> container = deliverySandbox.container();
        return container.isPresent()
                ? container.get().run(sandbox, launch, new byte[0], Duration.ofMillis(timeout), this::commit)
                : sandbox.run(launch, new byte[0], Duration.ofMillis(timeout));
    }

    private void commit(Container container) throws IOException {
        var snapshot = new ContainerSnapshot(container);
        images.push(snapshot);
        deliverySandbox.useImage(snapshot.image());
    }

    /** What was installed comes before the system's programs, as in an activated shell, and after the runtime's. */
    private String searchPath(DeliveryWorkingCopy copy) throws IOException {
        List<String> folders = new ArrayList<>();
        copy.virtualEnvironments().forEach(name -> folders.add(DeliverySandbox.DELIVERY + "/" + name + "/bin"));
        folders.addAll(List.of("/tmp/home/.local/bin", SandboxToolchain.SYSTEM_PATH));
        return settings.toolchain()
                .environment()
                .getOrDefault("PATH", SandboxToolchain.SYSTEM_PATH)
                .replace(SandboxToolchain.SYSTEM_PATH, String.join(":", folders));
    }

    /** Throws with the command's output unless it succeeded and left the delivery's own files alone. */
    static void requireDone(ObservedFact seen) throws ObservationRefusedException {
        Optional<String> why = seen.unmet()
                .map(unmet -> unmet + printed(seen.content().path("stdout").asString()))
                .or(seen.fact()::whyVoid);
        if (why.isPresent()) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.PREPARE_FAILED,
                    "prepare failed, so nothing was judged: " + why.get());
        }
    }

    /** Some builders report their errors on standard output. Whole lines, so that no secret is cut in half. */
    private static String printed(String stdout) {
        List<String> lines =
                stdout.strip().lines().filter(line -> line.length() <= 500).toList();
        return lines.isEmpty()
                ? ""
                : "; it printed: " + String.join("\n", lines.subList(Math.max(0, lines.size() - 10), lines.size()));
    }

    @Override
    public void close() {
        if (tmp != null) {
            tmp.close();
        }
        images.forEach(ContainerSnapshot::close);
    }
}
