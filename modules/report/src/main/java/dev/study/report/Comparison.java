package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.grading.Scale;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An arm less its baseline, paired by scenario.
 *
 * @param lower the difference with the unknowns set against the arm
 * @param upper the difference with the unknowns set for the arm
 * @param p two-sided, with every unknown set against the leading arm
 * @param adjusted Holm's adjustment of {@code p} over all the pairs
 * @param settle what would decide it; null when it is decided
 * @param wins the scenarios, or clusters, on which the arm is ahead however the unknowns turn out
 * @param ties those that are level, or that the unknowns leave open
 * @param scale the units of a difference between mean scores; null for shares
 * @param level of the interval, and what {@code adjusted} must be below; null for the usual 0.05
 */
public record Comparison(
        String baseline,
        String arm,
        int scenarios,
        double lower,
        double upper,
        Interval interval,
        double p,
        double adjusted,
        Verdict verdict,
        @Nullable Settle settle,
        int wins,
        int ties,
        int losses,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Scale scale,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double level) {

    /** How the arm stands to the baseline. */
    public enum Verdict {
        BETTER,
        WORSE,
        /** Its interval lies within the margin of the study's {@code until}. */
        EQUIVALENT,
        UNDECIDED;

        public boolean hasWinner() {
            return this == BETTER || this == WORSE;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What stands between a comparison and a verdict.
     *
     * @param unknowns whether the unknowns are in the way
     * @param scenarios about how many scenarios in all would settle a gap of the size seen; null when the unknowns are
     *     in the way or no gap was seen
     * @param command fills in the unknowns that are in the way; null when running again fills in none of them
     */
    public record Settle(
            boolean unknowns,
            @Nullable Long scenarios,
            @Nullable String command) {}
}
