package dev.study.core.internal.driver;

import dev.study.core.Goal;
import tools.jackson.databind.JsonNode;

/**
 * A driver's state for one trial, which executes its goals in turn. Study never interrupts its thread: it must end when
 * its {@link TrialContext} says so.
 */
public interface DriverSession extends AutoCloseable {
    /** Returns the goal's whole product, or throws {@link FailureException}. */
    JsonNode execute(Goal goal);

    /** Releases everything. It is called after a failure too, and may still keep files and evidence. */
    @Override
    default void close() {}
}
