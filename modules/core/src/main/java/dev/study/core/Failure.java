package dev.study.core;

import org.jspecify.annotations.Nullable;

/** What ended a goal or trial. {@code stop} is present when a limit did. */
public record Failure(
        Cause cause, Role role, String message, @Nullable Stop stop) {
    public static Failure of(Cause cause, String message) {
        return new Failure(cause, Role.AGENT, message, null);
    }

    /** Whether the arm brought this on itself. Only such a failure can count against it, and it is never run again. */
    public boolean armsOwn() {
        return cause != Cause.INFRASTRUCTURE && cause != Cause.INTERRUPTED && (stop == null || !stop.ofSeries());
    }
}
