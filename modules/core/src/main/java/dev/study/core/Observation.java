package dev.study.core;

import org.jspecify.annotations.Nullable;

/**
 * The stored outcome of one goal: its product, failure and usage.
 *
 * @param duration milliseconds, without time spent only waiting for room in a budget
 */
public record Observation(
        String goal,
        boolean executed,
        @Nullable Product product,
        @Nullable Failure failure,
        @Nullable Spend usage,
        long duration) {
    public Observation {
        if (!executed && (product != null || usage != null || failure == null)) {
            throw new IllegalArgumentException(
                    "unexecuted goal " + goal + " must have a failure and no product or usage");
        }
        if (failure == null && (product == null || product.partial())) {
            throw new IllegalArgumentException("goal " + goal + " has neither a whole product nor a failure");
        }
    }

    public static Observation unexecuted(String goal, Failure failure) {
        return new Observation(goal, false, null, failure, null, 0);
    }

    /** A whole product and no failure. It does not mean correct. */
    public boolean completed() {
        return failure == null;
    }
}
