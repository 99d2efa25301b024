package dev.study.adapter;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The trial that an adapter runs. Any thread may call it. A method throws {@link TrialFailure} when Study refuses, and
 * that failure stands even if the adapter catches it.
 */
public interface Trial {
    /** Such as {@code r1-s1-a1}. */
    String id();

    String arm();

    /** The study's {@code settings}, or null when it has none. */
    @Nullable
    Object settings();

    /** The {@code room} that is declared for the arm. It is empty when there is none. */
    Map<String, Object> room();

    /** The limits in force, by scope and then by quantity. Durations are milliseconds. */
    Map<String, Object> bounds();

    /** Variables such as {@code OPENAI_BASE_URL}. Model calls made with them are metered and recorded. */
    Map<String, String> environment();

    /** Stores a row for grading. */
    void evidence(String event, @Nullable Object value);

    /**
     * Reserves room for work that does not pass the gateway, such as a tool. It waits while only other work in flight
     * is in the way.
     *
     * @param role {@code tool}, {@code agent}, {@code summary}, {@code metadata} or {@code judge}
     * @param tokens the most that the work will use
     * @param bytes the most that the work will use
     */
    Ticket admit(String role, long tokens, long bytes);

    /** Whether the trial has failed, so that more work is of no use. */
    boolean cancelled();
}
