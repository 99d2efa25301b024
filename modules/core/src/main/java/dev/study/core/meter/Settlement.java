package dev.study.core.meter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Failure;
import org.jspecify.annotations.Nullable;

/**
 * How an admitted request ended.
 *
 * @param duration milliseconds from admission; -1 for an imported call that was not timed
 * @param resend true for a request that Study had sent before, else absent
 */
public record Settlement(
        int ticket,
        Usage usage,
        Amount charged,
        @Nullable Failure failure,
        double duration,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean resend) {
    public Settlement {
        requireNonNull(usage, "it has no usage");
        requireNonNull(charged, "it has no charge");
    }

    public Settlement(int ticket, Usage usage, Amount charged, @Nullable Failure failure, double duration) {
        this(ticket, usage, charged, failure, duration, null);
    }
}
