package dev.study.evaluator.internal.turn;

import dev.study.core.meter.Limits;
import dev.study.core.result.Call;
import java.util.function.Consumer;

/**
 * The study whose limits an evaluation runs under, beside those of its manifest.
 *
 * @param left the most that this evaluation may use
 * @param charged hears of each request that has ended
 * @param refused hears of each request that the budget had no room for
 */
public record EnclosingStudyBudget(Limits left, Consumer<Call> charged, Runnable refused) {
    public static final EnclosingStudyBudget NONE = new EnclosingStudyBudget(Limits.NONE, call -> {}, () -> {});
}
