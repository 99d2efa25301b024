package dev.study.core;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The stored outcome of one goal: its product, failure and usage.
 *
 * @param duration milliseconds, without time spent only waiting for room in a budget
 * @param input what a simulated user asked; null for a goal of the scenario's own
 */
public record Observation(
        String goal,
        boolean executed,
        @Nullable Product product,
        @Nullable Failure failure,
        @Nullable Spend usage,
        long duration,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonNode input) {
    public Observation {
        // An absent member is read as a null node.
        input = input == null || input.isNull() ? null : input;
        if (!executed && (product != null || usage != null || failure == null)) {
            throw new IllegalArgumentException(
                    "unexecuted goal " + goal + " must have a failure and no product or usage");
        }
        if (failure == null && (product == null || product.partial())) {
            throw new IllegalArgumentException("goal " + goal + " has neither a whole product nor a failure");
        }
    }

    public Observation(
            String goal,
            boolean executed,
            @Nullable Product product,
            @Nullable Failure failure,
            @Nullable Spend usage,
            long duration) {
        this(goal, executed, product, failure, usage, duration, null);
    }

    public static Observation unexecuted(String goal, Failure failure) {
        return new Observation(goal, false, null, failure, null, 0);
    }

    /** A whole product and no failure. It does not mean correct. */
    public boolean completed() {
        return failure == null;
    }
}
