package dev.study.spi;

import org.jspecify.annotations.Nullable;

/**
 * The verdict on one output, and the reason that reports show.
 *
 * @param holds null when the check cannot tell
 */
public record CheckResult(@Nullable Boolean holds, String reason) {
    public static CheckResult of(boolean holds, String reason) {
        return new CheckResult(holds, reason);
    }

    public static CheckResult unknown(String reason) {
        return new CheckResult(null, reason);
    }
}
