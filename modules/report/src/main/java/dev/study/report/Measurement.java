package dev.study.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Where a calibration or campaign stands.
 *
 * @param granted invocations, with those that were added
 * @param waiting the ids of what has not been run, or was to be rechecked and has not been
 */
public record Measurement(
        Stop stop,
        int granted,
        int spent,
        int added,
        @Nullable String authorization,
        List<String> waiting) {

    /** Why the latest command ended. */
    public enum Stop {
        DONE,
        /** Less is left than the next evaluation may spend. */
        BUDGET,
        /** Several evaluations in a row were infrastructure failures. */
        INFRASTRUCTURE,
        INTERRUPTED,
        /** Its {@code totalDuration} is used up. */
        DEADLINE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What some evaluations cost together.
     *
     * @param duration milliseconds
     * @param usd null when a call had no price, or an evaluation is unmeasured
     * @param models those that answered
     * @param unmeasured those that Study died in, of which only the reserved invocations are counted
     */
    public record Cost(
            int invocations,
            int actions,
            long duration,
            long tokens,
            long inputTokens,
            long cachedTokens,
            long outputTokens,

            @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
            BigDecimal usd,

            List<String> models,
            int unmeasured) {}
}
