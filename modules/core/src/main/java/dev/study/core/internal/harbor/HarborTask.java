package dev.study.core.internal.harbor;

import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One task, with its defaults filled in. An empty user is the image's. Variables are as written, with {@code ${NAME}}
 * not yet expanded.
 *
 * @param steps a task that declares none has one
 * @param lastStepDecides whether its rewards are the last step's, and not the mean of all
 */
public record HarborTask(
        String id,
        Path folder,
        JsonNode metadata,
        Image environment,
        String user,
        boolean wantsNetwork,
        Map<String, String> solutionVariables,
        List<Step> steps,
        boolean lastStepDecides) {

    /**
     * A container as the task describes it.
     *
     * @param name empty when {@code folder} is to be built
     * @param upload what is copied into the working folder
     * @param workdir empty for the image's
     */
    public record Image(
            Optional<String> name,
            Path folder,
            TaskFiles upload,
            Duration buildTime,
            Optional<BigDecimal> cpus,
            Optional<Long> memoryBytes,
            String workdir,
            Map<String, String> variables,
            Optional<Healthcheck> healthcheck) {}

    /** A command that must succeed before work starts. Failures during {@code grace} do not count. */
    public record Healthcheck(
            String command, Duration time, Duration interval, Duration grace, Duration graceInterval, long tries) {}

    /**
     * @param upload what is copied into the working folder first. Its {@code setup.sh} is then run
     * @param leastRewards what it must earn for the next step to run
     */
    public record Step(
            String id,
            String instruction,
            Optional<Duration> time,
            TaskFiles upload,
            Optional<Healthcheck> healthcheck,
            Map<String, BigDecimal> leastRewards,
            TaskFiles solution,
            Verifier verifier) {}

    /**
     * @param inImage whether its image already holds the tests
     * @param separate its own container, if it has one
     * @param collect commands that run in the agent's container before it
     * @param artifacts what a separate one is given
     */
    public record Verifier(
            TaskFiles tests,
            boolean inImage,
            Duration time,
            String user,
            Map<String, String> variables,
            boolean wantsNetwork,
            Optional<Image> separate,
            List<Command> collect,
            List<Artifact> artifacts) {
        /** Of the tests as they are now, and of how they are run. */
        public String digest() throws IOException {
            return Json.digest(List.of(
                    tests.digest(),
                    time.toMillis(),
                    user,
                    variables,
                    separate.map(image -> List.of(image.name().orElse(""), image.variables()))
                            .orElse(List.of())));
        }
    }

    public record Command(String text, String user, Duration time) {}

    /** An absolute path, and patterns of names to leave out. */
    public record Artifact(String path, List<String> exclude) {}

    public Optional<Step> step(String name) {
        return steps.stream().filter(step -> step.id().equals(name)).findFirst();
    }
}
