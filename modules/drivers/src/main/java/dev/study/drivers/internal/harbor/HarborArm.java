package dev.study.drivers.internal.harbor;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.TaskVariables;
import dev.study.core.internal.harbor.VerifierMode;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.workspace.ContainerTasks;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.DeclaredContainer;
import dev.study.process.internal.harbor.TaskContainers;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A dataset's tasks as one arm meets them: whether it can run each, and in what. */
record HarborArm(HarborDataset dataset, Node arm, StudyDeclaration declaration) implements ContainerTasks {
    @Override
    public List<FieldTemplate> templates() {
        return List.of(new FieldTemplate(arm.textOf("{{id}}")));
    }

    HarborTask task(Function<String, JsonNode> row) throws IOException {
        return dataset.task(Json.text(row.apply("id")));
    }

    TaskContainers containers(DeclaredContainer declared) {
        return new TaskContainers(declared.engine().orElseThrow(), variables());
    }

    TaskVariables variables() {
        return new TaskVariables(arm.json(), declaration.environment());
    }

    /** The network is open only where the task wants it and the study allows it. */
    static String network(boolean wanted, DeclaredContainer declared, String party) {
        return wanted && declared.open(party) ? ContainerSettings.OPEN : ContainerSettings.NONE;
    }

    @Override
    public ObjectNode definition(DeclaredContainer declared) {
        ObjectNode definition = Json.object();
        if (declared.open(DeclaredContainer.VERIFIER)) {
            definition.put("verifierNetwork", ContainerSettings.OPEN);
        }
        if (dataset.ids().stream().anyMatch(id -> dataset.chosenMode(id) == VerifierMode.SHARED)) {
            definition.put("sharedVerifier", true);
        }
        return definition;
    }

    @Override
    public boolean check(Function<String, JsonNode> row, DeclaredContainer declared) {
        HarborTask task;
        try {
            task = task(row);
        } catch (IOException unsound) {
            // The dataset's reader has said why, unless the study is being resumed.
            if (declaration.problems().isEmpty()) {
                arm.problem("a task cannot be read: " + Text.reason(unsound), "put it back as it was");
            }
            return false;
        }
        Node where = declaration.root().get("dataset");
        String named = "task " + Text.quote(task.id());
        if (!declared.choseNetwork()
                && (task.wantsNetwork()
                        || task.steps().stream()
                                .anyMatch(step -> step.verifier().wantsNetwork()))) {
            where.rowProblem(
                    "network of " + arm.name(),
                    named + " wants the network, and the study has not chosen for arm " + Text.quote(arm.name()),
                    "add container: {network: open}, or none, or {agent: none, verifier: open}");
        }
        for (HarborTask.Step step : task.steps()) {
            if (!dataset.mode(task, step).repeatable()
                    && !network(task.wantsNetwork(), declared, DeclaredContainer.AGENT)
                            .equals(network(step.verifier().wantsNetwork(), declared, DeclaredContainer.VERIFIER))) {
                where.problem(
                        "the verifier of " + named
                                + " is on the agent's network, and the two are to have different ones",
                        "give both the same network, or verify it by snapshot");
            }
            if (arm.has(SolutionArms.KEY) && step.solution().find("solve.sh").isEmpty()) {
                arm.problem(named + " has no solution/solve.sh", "add it, or " + HarborDataset.skipping(task.id()));
            }
        }
        try {
            checkFilesAndVariables(task);
        } catch (IOException e) {
            where.problem(
                    named + " cannot run: " + Text.reason(e), "mend that, or " + HarborDataset.skipping(task.id()));
        }
        return declaration.problems().isEmpty();
    }

    private void checkFilesAndVariables(HarborTask task) throws IOException {
        variables().expand(task.environment().variables());
        if (arm.has(SolutionArms.KEY)) {
            variables().expand(task.solutionVariables());
        }
        for (HarborTask.Step step : task.steps()) {
            variables().expand(step.verifier().variables());
            step.verifier().digest();
        }
    }

    @Override
    public ContainerSettings settings(Function<String, JsonNode> row, DeclaredContainer declared) throws IOException {
        HarborTask task = task(row);
        return declared.settings(
                        DeclaredContainer.AGENT,
                        row,
                        Optional.of(image -> containers(declared).settings(task.environment(), task.user(), image)))
                .withNetwork(network(task.wantsNetwork(), declared, DeclaredContainer.AGENT));
    }

    /** Tests belong to the grading, unless they cannot run again or they decide how far a trial goes. */
    @Override
    public String digest(Function<String, JsonNode> row, DeclaredContainer declared) throws IOException {
        HarborTask task = task(row);
        HarborTask.Image image = task.environment();
        List<Object> parts = new ArrayList<>(List.of(
                image.upload().digest(), image.variables(), image.healthcheck().toString(), task.lastStepDecides()));
        for (HarborTask.Step step : task.steps()) {
            HarborTask.Verifier verifier = step.verifier();
            VerifierMode mode = dataset.mode(task, step);
            parts.add(List.of(
                    mode,
                    step.upload().digest(),
                    List.of(
                                    step.time(),
                                    step.healthcheck(),
                                    step.leastRewards(),
                                    verifier.collect(),
                                    verifier.artifacts())
                            .toString(),
                    network(verifier.wantsNetwork(), declared, DeclaredContainer.VERIFIER)));
            if (!mode.repeatable() || !step.leastRewards().isEmpty()) {
                parts.add(verifier.digest());
            }
            if (verifier.separate().isPresent()) {
                ContainerSettings own =
                        containers(declared).settings(verifier.separate().get(), "", Optional.empty());
                parts.add(verifier.separate().get().name().isPresent() ? own.digest() : "");
            }
            if (arm.has(SolutionArms.KEY)) {
                parts.add(List.of(step.solution().digest(), task.solutionVariables()));
            }
        }
        return Json.digest(parts);
    }

    @Override
    public String preparation() {
        return TaskContainers.MAKE_LOGS
                + (arm.has(SolutionArms.KEY) ? " && mkdir -p /solution && chmod 777 /solution" : "");
    }

    @Override
    public InTrial open(TrialContext trial, Container container, DeclaredContainer declared) throws IOException {
        HarborTask task = task(trial::field);
        TaskContainers containers = containers(declared);
        containers.prepare(container, task.environment());
        var steps = new TrialSteps(
                trial,
                container,
                task,
                variables().expand(task.environment().variables()),
                new StepVerification(this, declared, trial, container, task));
        trial.beforeEachGoal(steps::begin);
        return steps;
    }
}
