package dev.study.core.meter;

import static java.util.Objects.requireNonNull;

import dev.study.core.Failure;
import org.jspecify.annotations.Nullable;

/**
 * How an admitted request ended.
 *
 * @param duration milliseconds from admission; -1 for an imported call that was not timed
 */
public record Settlement(
        int ticket, Usage usage, Amount charged, @Nullable Failure failure, double duration) {
    public Settlement {
        requireNonNull(usage, "it has no usage");
        requireNonNull(charged, "it has no charge");
    }
}
