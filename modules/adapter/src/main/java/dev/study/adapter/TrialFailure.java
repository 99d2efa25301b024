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
    private final transient @Nullable Object partial;

    /** {@code cause} is {@code capacity}, {@code deadline}, {@code content}, {@code crash} or {@code infrastructure}. */
    public TrialFailure(String cause, String message) {
        this(cause, message, null);
    }

    public TrialFailure(String cause, String message, @Nullable Stop stop) {
        this(cause, message, stop, null);
    }

    private TrialFailure(String cause, String message, @Nullable Stop stop, @Nullable Object partial) {
        super(message);
        this.kind = cause;
        this.stop = stop;
        this.partial = partial;
    }

    /** The same failure, with what the goal had made by then. Study stores that as its partial product. */
    public TrialFailure withPartial(Object product) {
        return new TrialFailure(kind, String.valueOf(getMessage()), stop, product);
    }

    public @Nullable Object partial() {
        return partial;
    }

    /** The failure's {@code cause} as Study stores it, such as {@code capacity}. */
    public String kind() {
        return kind;
    }

    public @Nullable Stop stop() {
        return stop;
    }
}
