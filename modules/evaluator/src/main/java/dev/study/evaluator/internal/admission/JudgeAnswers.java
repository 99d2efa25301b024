package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The judges' raw answers in one evaluation, word for word: the proposal, its repair and its counter-review.
 *
 * @param countered whether a pass or a fail needs a counter-review to stand
 */
public record JudgeAnswers(
        @Nullable String proposal,
        @Nullable String repair,
        boolean countered,
        @Nullable String counterReview) {
    public static final JudgeAnswers NONE = new JudgeAnswers(null, null, false, null);

    /** The proposal as it stands after any repair. */
    public Optional<ValidatedProposal> admit(EvaluationState state) {
        return Optional.ofNullable(proposal)
                .map(first -> repair == null
                        ? ProposalValidator.of(first, state)
                        : ProposalRepair.admit(first, repair, state));
    }

    /** The whole text of that proposal, if there is one. */
    public @Nullable String repaired() {
        return proposal == null || repair == null
                ? proposal
                : Json.string(ProposalRepair.applied(proposal, repair).json());
    }
}
