package dev.study.core.meter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.Role;
import org.jspecify.annotations.Nullable;

/**
 * The record of the budget that was reserved for one request.
 *
 * @param ticket counts from 1 within one start of a trial
 * @param priced whether the ceiling's money is known; without a price it stands as 0
 * @param reading present for the built-in agent's requests to a model
 */
public record Admission(
        int ticket,
        @Nullable String goal,
        Role role,
        Source source,
        Amount ceiling,
        boolean priced,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Reading reading) {
    public Admission {
        requireNonNull(role, "it has no role");
        requireNonNull(source, "it has no source");
        requireNonNull(ceiling, "it has no ceiling");
    }

    public Admission(int ticket, @Nullable String goal, Role role, Source source, Amount ceiling, boolean priced) {
        this(ticket, goal, role, source, ceiling, priced, null);
    }

    /** What the meter counts: what was used where that is known, else the ceiling. */
    public Amount charge(Usage usage) {
        return new Amount(
                1,
                requireNonNullElse(usage.tokens(), ceiling.tokens()),
                requireNonNullElse(usage.bytes(), ceiling.bytes()),
                requireNonNullElse(usage.usd(), ceiling.usd()));
    }
}
