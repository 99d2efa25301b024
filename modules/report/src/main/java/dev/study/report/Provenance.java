package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.result.Manifest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was run, and which parts of it came from elsewhere.
 *
 * @param scenarios those that were planned, also when the run stopped early
 * @param limit the size of the seeded sample that {@code --limit} asked for
 * @param replay the result whose recording answered the requests
 * @param diverged resumed trials that went on to ask for something other than what they had asked before
 * @param labelsNotBlind labels that named their trial, so that the labeller could know the arm
 * @param imported the log that the trials come from, when another tool ran them
 */
public record Provenance(
        int scenarios,
        int repetitions,
        @Nullable Integer limit,
        @Nullable String replay,
        List<Reuse> reused,
        long diverged,
        long labelsNotBlind,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<OpenNetwork> openNetworks,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> sharedVerifiers,
        @JsonInclude(JsonInclude.Include.NON_NULL) Manifest.@Nullable Imported imported) {

    // Written out, since with a compact constructor javac 17 leaves the last parameter's @Nullable off it.
    public Provenance(
            int scenarios,
            int repetitions,
            @Nullable Integer limit,
            @Nullable String replay,
            List<Reuse> reused,
            long diverged,
            long labelsNotBlind,
            List<OpenNetwork> openNetworks,
            List<String> sharedVerifiers,
            Manifest.@Nullable Imported imported) {
        this.scenarios = scenarios;
        this.repetitions = repetitions;
        this.limit = limit;
        this.replay = replay;
        this.reused = reused;
        this.diverged = diverged;
        this.labelsNotBlind = labelsNotBlind;
        this.openNetworks = openNetworks == null ? List.of() : List.copyOf(openNetworks);
        this.sharedVerifiers = sharedVerifiers == null ? List.of() : List.copyOf(sharedVerifiers);
        this.imported = imported;
    }

    /** A container that could reach more than the gateway. {@code party} is {@code agent} or {@code verifier}. */
    public record OpenNetwork(String arm, String party) {}

    /** Trials copied from the result in which they first ran, and when that was created. */
    public record Reuse(String result, String created, long trials) {}
}
