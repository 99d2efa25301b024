package dev.study.evaluator.internal.admission;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the judges said, word for word.
 *
 * @param countered whether a pass or a fail needs a counter-review to stand
 */
public record Answers(
        @Nullable String proposal,
        @Nullable String repair,
        boolean countered,
        @Nullable String counterReview) {
    public static final Answers NONE = new Answers(null, null, false, null);

    /** The proposal as it stands after any repair. */
    public Optional<Admitted> admit(Docket docket) {
        return Optional.ofNullable(proposal)
                .map(first -> repair == null ? Admission.of(first, docket) : Repair.admit(first, repair, docket));
    }
}
