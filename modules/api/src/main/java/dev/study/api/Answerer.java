package dev.study.api;

import org.jspecify.annotations.Nullable;

/** An arm that is a function from a goal's input to its product. Several trials call it at once. */
@FunctionalInterface
public interface Answerer {
    /**
     * @param input text as it is, and any other JSON encoded
     * @return text, or any JSON as maps, lists, records, numbers and booleans
     * @throws Exception to fail the trial as a {@code crash}
     */
    @Nullable
    Object answer(String input) throws Exception;
}
