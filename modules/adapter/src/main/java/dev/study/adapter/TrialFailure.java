package dev.study.adapter;

import org.jspecify.annotations.Nullable;

/** Ends a trial with a stated cause. */
public final class TrialFailure extends RuntimeException {
    /**
     * The reading of a limit. It is stored unchanged.
     *
     * @param layer {@code meter}, {@code budget} or {@code window}, for a limit of the agent's own
     * @param max null when it is not known
     * @param consumed null when it is not known
     */
    public record Stop(
            String layer,
            String id,
            @Nullable Number max,
            @Nullable Number consumed) {}

    private final String kind;
    private final @Nullable Stop stop;

    /** {@code cause} is {@code capacity}, {@code deadline}, {@code content}, {@code crash} or {@code infrastructure}. */
    public TrialFailure(String cause, String message) {
        this(cause, message, null);
    }

    public TrialFailure(String cause, String message, @Nullable Stop stop) {
        super(message);
        this.kind = cause;
        this.stop = stop;
    }

    /** The failure's {@code cause} as Study stores it, such as {@code capacity}. */
    public String kind() {
        return kind;
    }

    public @Nullable Stop stop() {
        return stop;
    }
}
