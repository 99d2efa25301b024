package dev.study.adapter;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One criterion, and the stored trial to judge by it.
 *
 * @param criterion its id
 * @param assertion the adapter's own JSON
 * @param goal the id of the goal that the criterion is about
 * @param output that goal's product. After a failure it is partial, or null
 * @param failure {@code {cause, role, message, stop}}, when the arm's own failure ended that goal or came before it
 * @param scenario {@code {id, goals, row}}
 * @param attempt the trial's record, with every goal's observation
 * @param evidence the rows of the whole trial, in order
 * @param files where each kept file can be read, by its path in the working folder
 */
public record GradeRequest(
        String criterion,
        @Nullable Object assertion,
        String goal,
        @Nullable Object output,
        @Nullable Map<String, Object> failure,
        Map<String, Object> scenario,
        Map<String, Object> attempt,
        List<Evidence> evidence,
        Map<String, String> files) {

    /** A stored row. {@code goal} is null before the first goal and after the last. */
    public record Evidence(
            String reference,
            String event,
            @Nullable String goal,
            @Nullable Object value) {}
}
