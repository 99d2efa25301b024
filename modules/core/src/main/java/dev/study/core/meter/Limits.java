package dev.study.core.meter;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.math.BigDecimal;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The most that one scope may use.
 *
 * @param duration milliseconds
 * @param usd null when money is not limited
 */
public record Limits(
        long duration,
        long calls,
        long tokens,
        long bytes,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal usd) {
    /** No limit on anything. */
    public static final Limits NONE = new Limits(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, null);

    public Limits {
        if (duration < 0 || calls < 0 || tokens < 0 || bytes < 0 || (usd != null && usd.signum() < 0)) {
            throw new IllegalArgumentException("a limit cannot be negative");
        }
    }

    /** These limits, lowered wherever the enclosing scope allows less. */
    public Limits within(Limits outer) {
        BigDecimal money = usd == null ? outer.usd : outer.usd == null ? usd : usd.min(outer.usd);
        return new Limits(
                Math.min(duration, outer.duration),
                Math.min(calls, outer.calls),
                Math.min(tokens, outer.tokens),
                Math.min(bytes, outer.bytes),
                money);
    }

    /** What these limits and those allow together. Money is limited only if it is in both. */
    public Limits plus(Limits other) {
        return new Limits(
                Amount.sum(duration, other.duration),
                Amount.sum(calls, other.calls),
                Amount.sum(tokens, other.tokens),
                Amount.sum(bytes, other.bytes),
                usd == null || other.usd == null ? null : usd.add(other.usd));
    }

    /** What these limits leave when so much is used, and never less than 0. */
    public Limits minus(Limits used) {
        return new Limits(
                Math.max(0, duration - used.duration),
                Math.max(0, calls - used.calls),
                Math.max(0, tokens - used.tokens),
                Math.max(0, bytes - used.bytes),
                usd == null || used.usd == null ? usd : usd.subtract(used.usd).max(BigDecimal.ZERO));
    }

    /** What so many scopes with these limits allow together. */
    public Limits times(long count) {
        LongUnaryOperator times = limit -> count > 0 && limit > Long.MAX_VALUE / count ? Long.MAX_VALUE : limit * count;
        return new Limits(
                times.applyAsLong(duration),
                times.applyAsLong(calls),
                times.applyAsLong(tokens),
                times.applyAsLong(bytes),
                usd == null ? null : usd.multiply(BigDecimal.valueOf(count)));
    }
}
