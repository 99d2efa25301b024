package dev.study.drivers.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One trial of a {@code command} arm. It runs the program once for each goal, and takes its stdout as the product. */
record CommandSession(ProcessArm arm, DeclaredCommand argv, TrialContext trial, TrialFolder folder)
        implements DriverSession {
    @Override
    public JsonNode execute(Goal goal) {
        if (!folder.exists()) {
            throw trial.fail(Failure.of(Cause.CRASH, argv.program() + " removed its working folder"));
        }
        Map<String, String> variables = new HashMap<>();
        variables.put("STUDY_GOAL", goal.id());
        variables.put(
                EvidenceFile.VARIABLE, folder.inside(folder.evidenceFile()).toString());
        trial.history()
                .map(history -> folder.handOver("study-history.json", Json.bytes(history)))
                .ifPresent(file -> variables.put("STUDY_HISTORY", file.toString()));
        LaunchSpec launch = folder.launch(argv, variables);
        ProcessResult finished = folder.run(
                argv.program(), launch, Json.text(goal.input()).getBytes(UTF_8), Math.max(0, trial.productRoom()));
        try {
            arm.requireUnedited(trial);
            folder.goalDone();
            JsonNode product = product(finished);
            EvidenceFile.collect(folder.evidenceFile(), trial);
            Optional<Failure> failure = trial.failure();
            if (failure.isPresent()) {
                throw new FailureException(failure.get(), product);
            }
            return product;
        } finally {
            // After the failure has latched, so that a full evidence allowance cannot hide a crash.
            EvidenceFile.collect(folder.evidenceFile(), trial);
            if (!finished.stderr().isEmpty()) {
                trial.evidence("stderr", StringNode.valueOf(finished.stderr()));
            }
        }
    }

    private JsonNode product(ProcessResult finished) {
        if (finished.ending() == ProcessResult.Ending.OVERSIZED) {
            throw trial.fail(trial.oversized(finished.printed()));
        }
        if (!finished.succeeded()) {
            Cause cause = finished.ending() == ProcessResult.Ending.EXITED ? Cause.CRASH : Cause.INTERRUPTED;
            Failure standing = trial.fail(Failure.of(cause, argv.program() + " " + finished.describe()))
                    .failure();
            String partial = new String(finished.stdout(), UTF_8);
            throw new FailureException(standing, partial.isEmpty() ? null : StringNode.valueOf(partial));
        }
        return StringNode.valueOf(finished.text()
                .orElseThrow(() -> trial.fail(
                        Failure.of(Cause.CONTENT, argv.program() + " printed bytes that are not UTF-8 text"))));
    }

    @Override
    public void close() {
        folder.close();
    }
}
