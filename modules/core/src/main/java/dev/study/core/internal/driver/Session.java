package dev.study.core.internal.driver;

import dev.study.core.Goal;
import tools.jackson.databind.JsonNode;

/** One trial's state in a driver. Study never interrupts its thread: it must end when its {@link Trial} says so. */
public interface Session extends AutoCloseable {
    /** Returns the goal's whole product, or throws {@link FailureException}. */
    JsonNode execute(Goal goal);

    /** Releases everything. It is called after a failure too, and may still keep files and evidence. */
    @Override
    default void close() {}
}
