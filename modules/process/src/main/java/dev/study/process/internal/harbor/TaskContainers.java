package dev.study.process.internal.harbor;

import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.TaskVariables;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.process.internal.container.ContainerImage;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.DeclaredContainer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes containers what a task says that they are. */
public record TaskContainers(ContainerEngine engine, TaskVariables variables) {
    /** A shell command that makes the folders which every task expects. */
    public static final String MAKE_LOGS =
            "mkdir -p /logs && cd /logs && mkdir -p agent verifier artifacts && chmod 777 agent verifier artifacts";

    /** With no network. Unless {@code other} replaces it, the first call for an image pulls or builds it. */
    public ContainerSettings settings(HarborTask.Image described, String user, Optional<ContainerImage> other)
            throws IOException {
        ContainerImage image = other.isPresent() ? other.get() : image(described);
        ContainerSettings usual = ContainerSettings.of(image);
        return new ContainerSettings(
                image,
                described.cpus().orElse(usual.cpus()),
                described.memoryBytes().orElse(usual.memoryBytes()),
                ContainerSettings.NONE,
                user,
                image.workdir().resolve(described.workdir()),
                variables.expandUnpassed(described.variables()),
                true);
    }

    private ContainerImage image(HarborTask.Image described) throws IOException {
        return described.name().isPresent()
                ? engine.image(described.name().get(), DeclaredContainer::progress)
                : engine.build(described.folder(), described.buildTime(), DeclaredContainer::progress);
    }

    /** Copies in the image's files, and waits until it is healthy. */
    public void prepare(Container container, HarborTask.Image described) throws IOException {
        TaskUpload.copy(container, described.upload(), container.settings().workdir());
        if (described.healthcheck().isPresent()) {
            awaitHealthy(container, described.healthcheck().get(), variables.expand(described.variables()));
        }
    }

    public static void awaitHealthy(Container container, HarborTask.Healthcheck check, Map<String, String> variables)
            throws IOException {
        long start = System.nanoTime();
        for (long failures = 0; ; ) {
            boolean early = System.nanoTime() - start < check.grace().toNanos();
            ProcessResult result =
                    run(container, container.settings().user(), check.command(), variables, check.time());
            if (result.succeeded()) {
                return;
            }
            if (!early && ++failures >= check.tries()) {
                throw new IOException("the task's healthcheck " + result.describe());
            }
            try {
                Thread.sleep((early ? check.graceInterval() : check.interval()).toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IOException("the task's healthcheck was interrupted", e);
            }
        }
    }

    public static ProcessResult run(
            Container container, String user, String command, Map<String, String> variables, Duration time)
            throws IOException {
        var launch = new LaunchSpec(
                List.of("bash", "-c", command), container.settings().workdir(), variables);
        return container
                .as(user)
                .run(launch, new byte[0], ProcessRunner.DISCARD, time)
                .result();
    }

    /**
     * A command for bash that prints to a log, and then the log's end to standard error. A server that it leaves behind
     * would die on writing to a pipe that has closed.
     */
    public static String logged(String command, String log) {
        return "(" + command + ") </dev/null >" + log + " 2>&1; status=$?; tail -c 8192 " + log + " >&2; exit $status";
    }
}
