package dev.study.core;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The calls, tokens, bytes and money that a goal's requests used.
 *
 * @param tokens what was reported, which leaves out the {@code unknown} calls
 * @param unknown calls without a report of their tokens
 * @param charged tokens that the meter counted: a call without a report counts at its ceiling
 * @param usd money that the meter counted, or null when a call had no price
 */
public record Spend(
        long calls,
        long tokens,
        long unknown,
        long charged,
        long bytes,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal usd) {
    public static final Spend NOTHING = new Spend(0, 0, 0, 0, 0, BigDecimal.ZERO);
}
