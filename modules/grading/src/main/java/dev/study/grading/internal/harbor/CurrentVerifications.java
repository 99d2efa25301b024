package dev.study.grading.internal.harbor;

import dev.study.core.TrialId;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.core.internal.harbor.TaskVariables;
import dev.study.core.internal.harbor.Verification;
import dev.study.core.internal.harbor.VerifierMode;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.grading.internal.assertion.AdapterAssertion;
import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.process.internal.harbor.TaskContainers;
import dev.study.process.internal.harbor.TaskVerifier;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a task's verifier, as it is now, makes of a trial's step. That is what was recorded, unless the verifier has been
 * edited since. Then it runs on the stored layer, once for all the criteria of a grading.
 */
final class CurrentVerifications {
    private record Tasks(Optional<HarborDataset> dataset, Optional<ContainerEngine> engine, JsonNode arms) {}

    private record Step(TrialId trial, String name) {}

    private final AssertionEnvironment services;
    private final Map<String, String> digests = new ConcurrentHashMap<>();
    private final Map<Step, TaskVerifier.Outcome> repeated = new ConcurrentHashMap<>();
    private @Nullable Tasks tasks;

    CurrentVerifications(AssertionEnvironment services) {
        this.services = services;
    }

    /** Of each verifier that has decided something so far. */
    Map<String, String> digests() {
        return digests;
    }

    private synchronized Tasks tasks() {
        if (tasks == null) {
            JsonNode study = services.get(AdapterAssertion.Context.class).study();
            var origin = new DocumentOrigin("study", services.studyFolder(), new Problems());
            tasks = new Tasks(
                    HarborDataset.of(DocumentReader.of(study.path("dataset"), origin)),
                    ContainerEngine.find(services.environment()),
                    study.path("arms"));
        }
        return tasks;
    }

    Verification of(Verification recorded, GraderInput subject) {
        String id = subject.trial().scenario().id();
        String name = id + "/" + recorded.step();
        Optional<HarborDataset> dataset = tasks().dataset().filter(found -> found.has(id));
        try {
            if (dataset.isEmpty()) {
                digests.merge(name, recorded.tests(), (one, other) -> one.compareTo(other) < 0 ? one : other);
                return recorded;
            }
            HarborTask task = dataset.get().task(id);
            HarborTask.Step step = task.step(recorded.step()).orElseThrow(() -> new IOException("the step is gone"));
            String now = digests.get(name);
            if (now == null) {
                now = step.verifier().digest();
                digests.put(name, now);
            }
            if (now.equals(recorded.tests())) {
                return recorded;
            }
            // One trial is graded by one thread.
            var key = new Step(subject.trial().id(), step.id());
            TaskVerifier.Outcome outcome = repeated.get(key);
            if (outcome == null) {
                outcome = repeat(recorded, task, step, subject);
                repeated.put(key, outcome);
            }
            return with(
                    recorded,
                    outcome,
                    TaskRewards.unmet(step.leastRewards(), outcome.rewards()).isPresent());
        } catch (IOException e) {
            String problem = "has changed, and cannot run again: " + Text.line(Text.reason(e));
            return with(recorded, TaskVerifier.Outcome.none(problem, ""), false);
        }
    }

    private TaskVerifier.Outcome repeat(
            Verification recorded, HarborTask task, HarborTask.Step step, GraderInput subject) throws IOException {
        String layer = recorded.layer();
        if (layer == null) {
            throw new IOException("no layer was stored, since " + recorded.unstored());
        }
        if (step.verifier().separate().isPresent() != (recorded.mode() == VerifierMode.SEPARATE)) {
            throw new IOException("the stored layer is for another environment_mode");
        }
        ContainerEngine engine = tasks().engine().orElseThrow(() -> new IOException(ContainerEngine.INSTALL));
        var variables = new TaskVariables(tasks().arms().path(subject.trial().arm()), services.environment());
        TaskVerifier.Outcome outcome = new TaskVerifier(
                        new TaskContainers(engine, variables), task, step.verifier(), cancel -> {})
                .runOn(subject.store().blobs().apply(layer), recorded.container());
        var secrets = new SecretRedactor();
        variables.passed().forEach(secrets::addPassed);
        String problem = outcome.problem();
        return new TaskVerifier.Outcome(
                outcome.rewards(),
                problem == null ? null : secrets.redactError(problem),
                secrets.redactError(outcome.output()));
    }

    private static Verification with(Verification was, TaskVerifier.Outcome outcome, boolean endsTask) {
        return new Verification(
                was.step(),
                was.mode(),
                was.tests(),
                outcome.rewards(),
                outcome.problem(),
                outcome.output(),
                endsTask,
                was.lastStepDecides(),
                was.container(),
                was.layer(),
                was.unstored());
    }
}
