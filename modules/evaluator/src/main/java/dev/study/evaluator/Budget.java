package dev.study.evaluator;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The most that one evaluation may use.
 *
 * @param invocations turns of agents
 * @param duration milliseconds
 * @param usd null when money is not limited
 */
public record Budget(
        int invocations,
        long duration,
        long tokens,
        @Nullable BigDecimal usd) {
    public static final Budget UNLIMITED = new Budget(Integer.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, null);

    public Budget {
        if (invocations < 0 || duration < 0 || tokens < 0 || (usd != null && usd.signum() < 0)) {
            throw new IllegalArgumentException("a budget cannot be negative");
        }
    }

    /** This budget, lowered wherever the other allows less. */
    public Budget within(Budget other) {
        return new Budget(
                Math.min(invocations, other.invocations),
                Math.min(duration, other.duration),
                Math.min(tokens, other.tokens),
                usd == null ? other.usd : other.usd == null ? usd : usd.min(other.usd));
    }
}
