package dev.study.core.result;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * When a run stops before its last scenario.
 *
 * @param margin two arms are equivalent once their interval lies within it; null when they never are
 */
public record Until(
        Rule rule,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal margin) {

    /** What the run waits for. */
    public enum Rule {
        /** Every comparison is settled. */
        DECIDED,
        /** One arm is left. */
        BEST,
        /** Every gate has passed, or one has failed. */
        GATES;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
