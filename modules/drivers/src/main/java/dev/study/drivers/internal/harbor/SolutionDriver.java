package dev.study.drivers.internal.harbor;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.drivers.internal.workspace.ProcessDriver;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.harbor.TaskContainers;
import dev.study.process.internal.harbor.TaskUpload;
import dev.study.spi.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Runs each step's {@code solve.sh}. Its product is the end of what that printed. Without tasks, the study is refused. */
record SolutionDriver(ProcessArm arm, Optional<HarborArm> tasks) implements ProcessDriver {
    @Override
    public JsonNode definition() {
        return Json.object().put(SolutionArms.KEY, true).setAll(arm.definition());
    }

    @Override
    public boolean unmetered(int calls) {
        return false;
    }

    @Override
    public DriverSession open(TrialContext trial) {
        TrialFolder folder = arm.open(trial);
        return new DriverSession() {
            @Override
            public JsonNode execute(Goal goal) {
                return solve(goal, trial, folder);
            }

            @Override
            public void close() {
                folder.close();
            }
        };
    }

    private JsonNode solve(Goal goal, TrialContext trial, TrialFolder folder) {
        HarborArm harbor = tasks.orElseThrow();
        Map<String, String> variables = new HashMap<>(Map.of("DEBIAN_FRONTEND", "noninteractive"));
        var files = new ByteArrayOutputStream();
        trial.onHold(() -> {
            try {
                HarborTask task = harbor.task(trial::field);
                variables.putAll(harbor.variables().expand(task.solutionVariables()));
                files.writeBytes(TaskUpload.asInput(
                        folder.environment(), task.step(goal.id()).orElseThrow().solution(), Path.of("/solution")));
            } catch (IOException e) {
                throw trial.fail(
                        Failure.of(Cause.INFRASTRUCTURE, "the solution could not be copied: " + Text.reason(e)));
            }
        });
        List<String> argv = List.of(
                "bash",
                "-c",
                TaskUpload.RECEIVE + TaskContainers.logged("/solution/solve.sh", "/logs/agent/oracle.txt"));
        ProcessResult result =
                folder.run("solve.sh", folder.launch(argv, variables), files.toByteArray(), ProcessRunner.DISCARD);
        if (!result.succeeded()) {
            Cause cause = result.ending() == ProcessResult.Ending.EXITED ? Cause.CRASH : Cause.INTERRUPTED;
            throw trial.fail(Failure.of(cause, "solve.sh " + result.describe()));
        }
        return StringNode.valueOf(harbor.declaration().secrets().redactError(result.stderr()));
    }
}
