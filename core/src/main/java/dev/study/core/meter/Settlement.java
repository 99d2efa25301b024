package dev.study.core.meter;

import dev.study.core.Failure;
import org.jspecify.annotations.Nullable;

/**
 * How an admitted request ended.
 *
 * @param duration milliseconds from admission; -1 for an imported call that was not timed
 */
public record Settlement(
        int ticket, Usage usage, Amount charged, @Nullable Failure failure, double duration) {}
