package dev.study.core.internal.harbor;

import dev.study.core.Evidence;
import dev.study.core.internal.io.Json;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one run of a task's verifier.
 *
 * @param tests the {@link HarborTask.Verifier#digest()} of what ran
 * @param rewards empty when {@code problem} says why there are none
 * @param output the end of what it printed
 * @param endsTask whether the step missed its {@code min_reward}
 * @param lastStepDecides as in {@link HarborTask}
 * @param layer the blob of the files that it was given, unless {@code unstored} says why there is none
 */
public record Verification(
        String step,
        VerifierMode mode,
        String tests,
        Map<String, BigDecimal> rewards,
        @Nullable String problem,
        String output,
        boolean endsTask,
        boolean lastStepDecides,
        Place container,
        @Nullable String layer,
        @Nullable String unstored) {
    public static final String EVENT = "container.verifier";

    /** The agent's container, without its changes, and the verifier's network. {@code image} is the engine's id. */
    public record Place(String image, BigDecimal cpus, long memoryBytes, String workdir, String network) {}

    public static Optional<Verification> in(Evidence row) {
        return row.event().equals(EVENT)
                ? Optional.of(Json.read(Json.bytes(row.value()), Verification.class))
                : Optional.empty();
    }
}
