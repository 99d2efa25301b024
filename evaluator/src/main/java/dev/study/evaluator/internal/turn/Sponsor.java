package dev.study.evaluator.internal.turn;

import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import java.util.function.Consumer;

/**
 * The study whose limits an evaluation runs under, beside those of its manifest.
 *
 * @param left the most that this evaluation may use
 * @param charged hears what each request cost
 */
public record Sponsor(Limits left, Consumer<Amount> charged) {
    public static final Sponsor NONE = new Sponsor(Limits.NONE, amount -> {});
}
