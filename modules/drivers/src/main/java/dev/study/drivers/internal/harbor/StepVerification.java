package dev.study.drivers.internal.harbor;

import dev.study.core.Evidence;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.ReplayedTrial;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.core.internal.harbor.Verification;
import dev.study.core.internal.harbor.VerifierMode;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerChanges;
import dev.study.process.internal.container.ContainerLayer;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.ContainerSnapshot;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.process.internal.harbor.TaskContainers;
import dev.study.process.internal.harbor.TaskVerifier;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has what an arm left in its container verified, and stores the rewards, the changed files' names and the layer. */
record StepVerification(
        HarborArm arm, DeclaredContainer declared, TrialContext trial, Container container, HarborTask task) {
    /** Artifacts pass through the host's disk even when they are too large to store. */
    private static final long MOST_ARTIFACT_BYTES = 4L << 30;

    /** A layer's blob, or why there is none. {@code written} says that its file is whole all the same. */
    private record Stored(@Nullable String blob, @Nullable String why, boolean written) {}

    /** {@code last} lets it close the agent's container as soon as nothing needs it. */
    Verification of(HarborTask.Step step, boolean last) throws IOException {
        Optional<Verification> replayed = replay(step);
        if (replayed.isPresent()) {
            return replayed.get();
        }
        TaskContainers containers = arm.containers(declared);
        for (HarborTask.Command command : step.verifier().collect()) {
            TaskContainers.run(
                    container,
                    command.user(),
                    command.text(),
                    containers.variables().expand(task.environment().variables()),
                    command.time());
        }
        ContainerSettings settings = container.settings();
        var place = new Verification.Place(
                settings.image().id(),
                settings.cpus(),
                settings.memoryBytes(),
                settings.workdir().toString(),
                HarborArm.network(step.verifier().wantsNetwork(), declared, DeclaredContainer.VERIFIER));
        VerifierMode mode = arm.dataset().mode(task, step);
        String tests = step.verifier().digest();
        List<ModelCallContext.Subscription> cancels = new ArrayList<>();
        // A deadline that has passed must not cancel the verifier too.
        Consumer<Runnable> onStart =
                trial.failure().isPresent() ? cancel -> {} : cancel -> cancels.add(trial.onAbort(cancel));
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path file = scratch.work().resolve("layer");
            Stored layer = store(step, mode, file);
            var verifier = new TaskVerifier(containers, task, step.verifier(), onStart);
            TaskVerifier.Outcome outcome = mode == VerifierMode.SEPARATE
                    ? separately(verifier, layer, file, place, last)
                    : onAgentsFiles(verifier, mode, place, last);
            var verification = new Verification(
                    step.id(),
                    mode,
                    tests,
                    outcome.rewards(),
                    outcome.problem(),
                    arm.declaration().secrets().redactError(outcome.output()),
                    TaskRewards.unmet(step.leastRewards(), outcome.rewards()).isPresent(),
                    task.lastStepDecides(),
                    place,
                    layer.blob(),
                    layer.why());
            trial.containerEvidence(Verification.EVENT, Json.of(verification));
            return verification;
        } finally {
            cancels.forEach(ModelCallContext.Subscription::close);
        }
    }

    /** A model that is replayed in full does just what it did, so the recorded files are its work, whatever its commands do now. */
    private Optional<Verification> replay(HarborTask.Step step) throws IOException {
        Optional<ReplayedTrial> recorded = trial.recording()
                .replayedTrial()
                .filter(unused -> arm.arm().has("tools") && !trial.recording().live());
        List<Evidence> rows = recorded.stream()
                .flatMap(each -> each.evidence().stream())
                .filter(row -> row.event().startsWith(TrialContext.CONTAINER_EVENTS)
                        && row.value().path("step").asString("").equals(step.id()))
                .toList();
        Optional<Verification> found = rows.stream()
                .flatMap(row -> Verification.in(row).stream())
                .findFirst()
                .filter(stored -> stored.layer() == null
                        || Files.exists(recorded.orElseThrow().blob(stored.layer())));
        if (found.isPresent()) {
            rows.forEach(row -> trial.containerEvidence(row.event(), row.value()));
            String blob = found.get().layer();
            if (blob != null) {
                trial.keepLayer(step.id(), recorded.orElseThrow().blob(blob));
            }
        }
        return found;
    }

    /** A layer that cannot be stored costs only the chance to grade again. */
    private Stored store(HarborTask.Step step, VerifierMode mode, Path file) {
        long most = arm.dataset().layerBytes();
        boolean separate = mode == VerifierMode.SEPARATE;
        try {
            ContainerChanges changes = ContainerChanges.of(container);
            trial.containerEvidence(ContainerChanges.EVENT, changes.describe(step.id()));
            if (!mode.repeatable()) {
                return new Stored(null, "the verifier needs the agent's processes", false);
            }
            long bytes;
            try (var layer = new ContainerLayer(file, separate ? Math.max(most, MOST_ARTIFACT_BYTES) : most)) {
                if (separate) {
                    for (HarborTask.Artifact artifact : step.verifier().artifacts()) {
                        layer.addTree(container, Path.of(artifact.path()), artifact.exclude());
                    }
                } else {
                    layer.addChanges(container, changes);
                }
                bytes = layer.bytes();
            }
            if (bytes > most) {
                return new Stored(null, "the files pass the limit of " + Text.count(most, "byte"), true);
            }
            return holdsSecret(file)
                    ? new Stored(null, "the files hold a key or a passed variable", true)
                    : new Stored(trial.keepLayer(step.id(), file), null, true);
        } catch (IOException e) {
            return new Stored(null, Text.reason(e), false);
        }
    }

    private boolean holdsSecret(Path layer) throws IOException {
        SecretRedactor secrets = arm.declaration().secrets();
        try (InputStream content = ContainerLayer.unpacked(layer)) {
            return !secrets.isEmpty() && secrets.foundIn(content);
        }
    }

    private TaskVerifier.Outcome separately(
            TaskVerifier verifier, Stored layer, Path file, Verification.Place place, boolean last) throws IOException {
        if (!layer.written()) {
            return TaskVerifier.Outcome.none("could not be given its artifacts: " + layer.why(), "");
        }
        if (last) {
            container.close();
        }
        return verifier.runOn(file, place);
    }

    private TaskVerifier.Outcome onAgentsFiles(
            TaskVerifier verifier, VerifierMode mode, Verification.Place place, boolean last) throws IOException {
        if (mode == VerifierMode.SHARED) {
            TaskVerifier.Outcome outcome = verifier.runIn(container);
            if (!last) {
                container.runAsRoot(verifier.clearing());
            }
            return outcome;
        }
        try (var snapshot = new ContainerSnapshot(container)) {
            if (last && mode == VerifierMode.SNAPSHOT) {
                container.close();
            }
            return verifier.runIn(snapshot, mode == VerifierMode.SERVICES ? container.network() : place.network());
        }
    }
}
