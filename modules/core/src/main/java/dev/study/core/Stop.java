package dev.study.core;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The limit that ended some work, with its value and how much was used.
 *
 * @param layer whose limit it was: {@code scope}, {@code window}, {@code custody}, {@code meter}, {@code budget} or
 *     {@code model}
 * @param id which limit, such as {@code Goal tokens}
 * @param max the limit, or null when it was not reported
 * @param consumed what was used, with the refused charge, or null when it was not reported
 */
public record Stop(
        String layer,
        String id,
        @Nullable BigDecimal max,
        @Nullable BigDecimal consumed) {
    public static Stop of(String layer, String id, @Nullable Long max, @Nullable Long consumed) {
        return new Stop(
                layer,
                id,
                max == null ? null : BigDecimal.valueOf(max),
                consumed == null ? null : BigDecimal.valueOf(consumed));
    }

    /** Whether this is one of Study's limits on the whole series, which no single arm is to blame for. */
    public boolean ofSeries() {
        return (layer.equals("scope") || layer.equals("custody")) && id.startsWith("Series ");
    }
}
