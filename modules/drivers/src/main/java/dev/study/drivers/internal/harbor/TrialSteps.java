package dev.study.drivers.internal.harbor;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.Verification;
import dev.study.drivers.internal.workspace.ContainerTasks;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.harbor.TaskContainers;
import dev.study.process.internal.harbor.TaskUpload;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Map;

/** Takes one trial through its task's steps. A step is verified when the next is to begin, or when the trial ends. */
final class TrialSteps implements ContainerTasks.InTrial {
    private final TrialContext trial;
    private final Container container;
    private final HarborTask task;
    private final Map<String, String> variables;
    private final StepVerification verification;
    private int begun;
    private int verified;

    TrialSteps(
            TrialContext trial,
            Container container,
            HarborTask task,
            Map<String, String> variables,
            StepVerification verification) {
        this.trial = trial;
        this.container = container;
        this.task = task;
        this.variables = variables;
        this.verification = verification;
    }

    @Override
    public Map<String, String> variables() {
        return variables;
    }

    void begin() {
        try {
            if (begun > 0) {
                requirePassed(verification.of(task.steps().get(verified++), false));
            }
            HarborTask.Step step = task.steps().get(begun++);
            prepare(step);
            step.time().ifPresent(time -> trial.limitNextGoal(time.toMillis(), "the task's timeout_sec"));
        } catch (IOException e) {
            throw trial.fail(
                    Failure.of(Cause.INFRASTRUCTURE, "the task's next step could not begin: " + Text.reason(e)));
        }
    }

    private void requirePassed(Verification last) throws IOException {
        if (last.problem() != null) {
            throw new IOException("the verifier of step " + Text.quote(last.step()) + " " + last.problem());
        }
        if (last.endsTask()) {
            throw trial.fail(
                    Failure.of(Cause.CONTENT, "step " + Text.quote(last.step()) + " earned less than its min_reward"));
        }
    }

    private void prepare(HarborTask.Step step) throws IOException {
        TaskUpload.copy(container, step.upload(), container.settings().workdir());
        if (step.upload().find("setup.sh").isPresent()) {
            ProcessResult setup = TaskContainers.run(
                    container,
                    task.user(),
                    TaskContainers.logged("bash ./setup.sh", "/logs/agent/setup.txt"),
                    variables,
                    task.environment().buildTime());
            if (!setup.succeeded()) {
                throw new IOException("its setup.sh " + setup.describe());
            }
        }
        if (step.healthcheck().isPresent()) {
            TaskContainers.awaitHealthy(container, step.healthcheck().get(), variables);
        }
    }

    /** What an arm left when it crashed or ran out of time is still judged. After any other failure nothing is. */
    @Override
    public void closing() throws IOException {
        if (verified < Math.max(1, begun)
                && trial.failure().map(Failure::armsOwn).orElse(true)) {
            verification.of(task.steps().get(verified++), true);
        }
    }
}
