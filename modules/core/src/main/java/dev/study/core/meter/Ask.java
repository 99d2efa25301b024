package dev.study.core.meter;

import dev.study.core.Role;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A request for budget: the most that one piece of work will use.
 *
 * @param usd null when the work has no price
 * @param spareBytes bytes to add to the ceiling as far as the limits have room, for a reply of unknown size
 * @param estimated the ceilings are Study's estimate and not the caller's promise, so going over them fails the goal
 *     only when a limit is passed
 * @param reading its size as the built-in agent estimated it, which is kept with its admission
 */
public record Ask(
        Role role,
        long tokens,
        long bytes,
        @Nullable BigDecimal usd,
        long spareBytes,
        boolean estimated,
        Source source,
        @Nullable Reading reading) {
    public Ask {
        if (tokens < 0 || bytes < 0 || spareBytes < 0 || (usd != null && usd.signum() < 0)) {
            throw new IllegalArgumentException("a ceiling cannot be negative");
        }
    }

    public Ask(
            Role role,
            long tokens,
            long bytes,
            @Nullable BigDecimal usd,
            long spareBytes,
            boolean estimated,
            Source source) {
        this(role, tokens, bytes, usd, spareBytes, estimated, source, null);
    }

    /** Work that costs no money and promises to stay within these ceilings. */
    public static Ask of(Role role, long tokens, long bytes) {
        return new Ask(role, tokens, bytes, BigDecimal.ZERO, 0, false, Source.LIVE);
    }
}
