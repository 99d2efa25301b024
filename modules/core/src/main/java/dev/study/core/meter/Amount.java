package dev.study.core.meter;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.math.BigDecimal;

/** A quantity of calls, tokens, bytes and money. Sums stop at the largest 64-bit number. */
public record Amount(
        long calls,
        long tokens,
        long bytes,
        @JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal usd) {
    public static final Amount ZERO = new Amount(0, 0, 0, BigDecimal.ZERO);

    public Amount {
        if (calls < 0 || tokens < 0 || bytes < 0 || usd.signum() < 0) {
            throw new IllegalArgumentException("an amount cannot be negative");
        }
    }

    public Amount plus(Amount other) {
        return new Amount(
                sum(calls, other.calls), sum(tokens, other.tokens), sum(bytes, other.bytes), usd.add(other.usd));
    }

    Amount minus(Amount other) {
        return new Amount(calls - other.calls, tokens - other.tokens, bytes - other.bytes, usd.subtract(other.usd));
    }

    /** The larger of each quantity. */
    public Amount max(Amount other) {
        return new Amount(
                Math.max(calls, other.calls),
                Math.max(tokens, other.tokens),
                Math.max(bytes, other.bytes),
                usd.max(other.usd));
    }

    /** By how much each quantity is above the other's, or 0. */
    public Amount above(Amount other) {
        return max(other).minus(other);
    }

    /** Whether no quantity is above the other's. */
    public boolean within(Amount other) {
        return calls <= other.calls && tokens <= other.tokens && bytes <= other.bytes && usd.compareTo(other.usd) <= 0;
    }

    /** The sum of two counts, or the largest 64-bit number if that is less. */
    public static long sum(long a, long b) {
        return a > Long.MAX_VALUE - b ? Long.MAX_VALUE : a + b;
    }
}
