package dev.study.report;

import dev.study.core.Cause;
import dev.study.core.Role;
import dev.study.core.TrialId;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What ran and what failed. Trials and goals are two views of the same work, and are never added. */
public record Operations(Counts trials, Counts goals) {
    /** {@code faults} counts the records that carry a failure, executed or not, by cause, and {@code partial} those of them that left a partial product. */
    public record Counts(
            long executed,
            long unexecuted,
            long completed,
            long partial,
            Map<Cause, Long> faults,
            List<Attribution> attributions) {}

    /**
     * Records that failed alike.
     *
     * @param layer whose limit stopped them; null when no limit did
     * @param arms how many of them each arm has
     * @param otherStops records whose limits are left out of {@code stops} to keep it short
     * @param trial the first of them
     * @param message that trial's failure
     */
    public record Attribution(
            Cause cause,
            Role role,
            @Nullable String layer,
            boolean executed,
            long count,
            Map<String, Long> arms,
            List<Reading> stops,
            long otherStops,
            TrialId trial,
            String message) {}

    /**
     * The readings of one limit. What was never reported is null.
     *
     * @param consumed the highest reading
     * @param leastConsumed the lowest reading
     * @param trial the one with the highest reading
     * @param goal its goal; null when the limit was met outside a goal
     */
    public record Reading(
            String id,
            @Nullable BigDecimal max,
            @Nullable BigDecimal consumed,
            @Nullable BigDecimal leastConsumed,
            long count,
            TrialId trial,
            @Nullable String goal) {}
}
