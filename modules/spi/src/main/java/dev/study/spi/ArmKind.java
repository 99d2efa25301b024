package dev.study.spi;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Adds a kind of arm, which a study selects as {@code arms: {mine: {NAME: ...}}}. */
public interface ArmKind extends Extension {
    /**
     * Reads one arm, and runs nothing. Mistakes are noted with {@link Node#problem}.
     *
     * @return what opens a session for each trial. Several trials call it at once
     */
    Callable<ArmSession> read(Node arm);

    /** One trial's state. At a deadline its thread is interrupted, and then abandoned. */
    @FunctionalInterface
    interface ArmSession {
        /**
         * Answers the trial's goals in turn.
         *
         * @return text, or any JSON as a tree or as maps, lists, records, numbers and booleans
         * @throws Exception to fail the trial as a {@code crash}
         */
        @Nullable
        Object answer(JsonNode input) throws Exception;

        /** Called when the trial ends, after a failure too. */
        default void close() throws Exception {}
    }
}
