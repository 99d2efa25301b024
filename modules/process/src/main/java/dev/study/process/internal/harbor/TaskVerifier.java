package dev.study.process.internal.harbor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.harbor.HarborTask;
import dev.study.core.internal.harbor.TaskRewards;
import dev.study.core.internal.harbor.Verification;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerLayer;
import dev.study.process.internal.container.ContainerSettings;
import dev.study.process.internal.container.ContainerSnapshot;
import dev.study.process.internal.environment.Environment;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one step's verifier. An {@link IOException} is a fault of the engine, or of the container.
 *
 * @param onStart is handed a way to cancel it
 */
public record TaskVerifier(
        TaskContainers containers, HarborTask task, HarborTask.Verifier verifier, Consumer<Runnable> onStart) {
    private static final int MOST_REWARD_BYTES = 1 << 16;

    /** Its status does not count. Standard output is kept for the name of the reward's file, and then its text. */
    private static final String RUN = TaskUpload.RECEIVE + """
            chmod go-w /tests 2>/dev/null
            /tests/test.sh </dev/null >&2
            for file in reward.json reward.txt; do
                if [ -f /logs/verifier/$file ]; then echo $file; exec cat /logs/verifier/$file; fi
            done
            """;

    /** {@code rewards} is empty when {@code problem} says why, in words that follow "the verifier". */
    public record Outcome(
            Map<String, BigDecimal> rewards, @Nullable String problem, String output) {
        public static Outcome none(String problem, String output) {
            return new Outcome(Map.of(), problem, output);
        }
    }

    /** In a container that has the files to judge, and may hold anything else. */
    public Outcome runIn(Container container) throws IOException {
        container.runAsRoot(clearing());
        return run(container);
    }

    public Outcome runIn(ContainerSnapshot snapshot, String network) throws IOException {
        try (Container fresh = snapshot.start(network, clearing())) {
            return run(fresh);
        }
    }

    private Outcome run(Container container) throws IOException {
        byte[] tests =
                verifier.inImage() ? new byte[0] : TaskUpload.asInput(container, verifier.tests(), Path.of("/tests"));
        Map<String, String> variables =
                new HashMap<>(verifier.separate().orElse(task.environment()).variables());
        variables.putAll(verifier.variables());
        var launch = new LaunchSpec(
                List.of("bash", "-c", RUN),
                container.settings().workdir(),
                containers.variables().expand(variables));
        Environment.Ended ended =
                container.as(verifier.user()).run(launch, tests, MOST_REWARD_BYTES, verifier.time(), onStart);
        return outcome(ended.result());
    }

    /** A shell command that removes the tests, and any reward that is already there. */
    public String clearing() {
        return "rm -rf /logs/verifier && mkdir -p -m 777 /logs/verifier && "
                + (verifier.inImage() ? "chmod +x /tests/test.sh" : "rm -rf /tests && mkdir -m 777 /tests");
    }

    private Outcome outcome(ProcessResult result) {
        String output = result.stderr();
        if (result.ending() != ProcessResult.Ending.EXITED) {
            return Outcome.none(
                    switch (result.ending()) {
                        case TIMED_OUT -> "ran past its " + verifier.time().toMillis() + " ms";
                        case OVERSIZED -> "wrote a reward of more than 64 KiB";
                        default -> "was stopped";
                    },
                    output);
        }
        String[] printed = new String(result.stdout(), UTF_8).split("\n", 2);
        if (printed.length < 2) {
            return Outcome.none("left no reward", output);
        }
        try {
            return new Outcome(TaskRewards.parse(printed[0], printed[1]), null, output);
        } catch (IllegalArgumentException malformed) {
            return Outcome.none(String.valueOf(malformed.getMessage()), output);
        }
    }

    /** In a fresh container with a layer over it: the verifier's own container, or else one like the agent's. */
    public Outcome runOn(Path layer, Verification.Place place) throws IOException {
        ContainerSettings settings = verifier.separate().isPresent()
                ? containers
                        .settings(verifier.separate().get(), "", Optional.empty())
                        .withNetwork(place.network())
                : ContainerSettings.of(containers.engine().inspect(place.image()))
                        .withLimits(place.cpus(), place.memoryBytes())
                        .withWorkdir(Path.of(place.workdir()))
                        .withNetwork(place.network());
        try (Container container =
                containers.engine().start(settings, List.of(), Optional.empty(), TaskContainers.MAKE_LOGS)) {
            if (verifier.separate().isPresent()) {
                containers.prepare(container, verifier.separate().get());
            }
            ContainerLayer.apply(layer, container);
            return runIn(container);
        }
    }
}
