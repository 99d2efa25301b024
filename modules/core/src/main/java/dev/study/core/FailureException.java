package dev.study.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Carries a failure out of the work that it ended. */
public final class FailureException extends RuntimeException {
    private final Failure failure;
    private final @Nullable JsonNode partial;

    public FailureException(Failure failure) {
        this(failure, null);
    }

    /** Keeps {@code partial}, the output so far, as the goal's partial product. */
    public FailureException(Failure failure, @Nullable JsonNode partial) {
        super(failure.message(), null, false, false);
        this.failure = failure;
        this.partial = partial;
    }

    public FailureException(Cause cause, String message) {
        this(Failure.of(cause, message));
    }

    public Failure failure() {
        return failure;
    }

    public Optional<JsonNode> partial() {
        return Optional.ofNullable(partial);
    }
}
