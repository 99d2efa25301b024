package dev.study.adapter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Connects an agent to Study. Each trial gets an instance of its own, so fields can hold the trial's state.
 *
 * <pre>{@code
 * public class Notes implements StudyAdapter {
 *     private final List<String> notes = new ArrayList<>();
 *
 *     public Object execute(Goal goal, Trial trial) {
 *         notes.add(goal.text());
 *         trial.evidence("notes", notes);
 *         return String.join(" ", notes);
 *     }
 * }
 * }</pre>
 *
 * <p>JSON arrives as {@code Map}, {@code List}, {@code String}, {@code Number}, {@code Boolean} and null. It may leave
 * as those, and as records, enums and arrays.
 *
 * <p>One thread calls these methods, and is interrupted when the trial fails. A {@link TrialFailure} ends the trial
 * with its cause, and any other exception as a {@code crash}.
 */
@FunctionalInterface
public interface StudyAdapter {
    /** Called before the first goal. */
    default void open(Trial trial) throws Exception {}

    /** Does one goal, and returns its product. */
    @Nullable
    Object execute(Goal goal, Trial trial) throws Exception;

    /** Called after the last goal. After a failure it has half a second at most. */
    default void close(Trial trial) throws Exception {}

    /**
     * Says what is wrong with a declaration, before anything is spent. It is called on an instance that is never opened,
     * and cannot load the {@code agent} and {@code subject} entries of the classpath.
     *
     * @param kind {@code settings}, {@code input} (a goal's) or {@code assertion}
     * @return a sentence for each mistake
     */
    default List<String> validate(String kind, @Nullable Object value) throws Exception {
        return List.of();
    }

    /**
     * Judges a stored trial by one criterion. As with {@link #validate}, the instance is never opened and cannot load
     * the {@code agent} and {@code subject} entries.
     */
    default Grade grade(GradeRequest request) throws Exception {
        return Grade.unknown("the adapter does not grade");
    }
}
