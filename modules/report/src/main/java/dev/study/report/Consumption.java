package dev.study.report;

import dev.study.core.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one arm's requests in one role came to. Replayed and reused calls count as they did live, and add nothing
 * to {@code usd}.
 *
 * @param calls every send, also those that the provider turned away
 * @param resends those of them that sent a request again after a fault
 * @param grading the calls are those of the judges that graded the arm, and not its own
 * @param tokens what providers reported, which leaves out the {@code unknown} calls
 * @param unknown calls without a report of their tokens
 * @param charged tokens that the meter counted: a call without a report counts at its ceiling
 * @param usd money that the meter counted, as exact decimal text; null when a live call had no price, or when all that
 *     may have been spent is unmetered
 * @param reusedUsd what the reused calls cost when they ran, which is no part of {@code usd} or of this run's budget;
 *     null when one had no price
 * @param capped replies that were cut at the output cap
 * @param cappedGraded those of them whose trials completed all the same, and were graded as they were
 * @param cappedBy the settings that gave those caps
 * @param overCeiling calls whose reported tokens were more than had been reserved
 * @param unmetered trials that may have spent something that Study could not see
 * @param latency of the live calls; null without any
 * @param speed null unless the provider reports its own timings, as Ollama does
 */
public record Consumption(
        String arm,
        Role role,
        boolean grading,
        long calls,
        long resends,
        long tokens,
        long unknown,
        long charged,
        long replayed,
        long reused,
        long bytes,
        long inputTokens,
        long outputTokens,
        @Nullable String usd,
        @Nullable String reusedUsd,
        long capped,
        long cappedGraded,
        List<String> cappedBy,
        long overCeiling,
        long unmetered,
        @Nullable Latency latency,
        @Nullable Speed speed) {

    /** Milliseconds from admission to settlement, by nearest rank. */
    public record Latency(double p50, double p90, double p95, double p99, double max) {}

    /**
     * By the provider's own clock, over the live calls. What it did not report is null.
     *
     * @param loadMillis the time spent loading models, in all
     */
    public record Speed(
            @Nullable Double inputTokensPerSecond,
            @Nullable Double outputTokensPerSecond,
            @Nullable Double loadMillis) {}
}
