package dev.study.grading;

import dev.study.core.TrialId;
import org.jspecify.annotations.Nullable;

/**
 * What each kind of labeller says of one item of a packet.
 *
 * @param model null when no model labelled it; unknown when none could tell, or when they disagree
 * @param human the same for people
 */
public record Labelled(
        TrialId trial,
        String criterion,
        @Nullable Verdict model,
        @Nullable Verdict human) {}
