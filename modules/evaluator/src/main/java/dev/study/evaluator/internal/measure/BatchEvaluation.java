package dev.study.evaluator.internal.measure;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of one delivery in a calibration or campaign, with its round and what it is charged.
 *
 * @param round 0 for the first pass, then the number of the recheck
 * @param evaluator the identity of the evaluator
 * @param reserved the most invocations that it may make
 * @param outcome null until it has ended
 */
public record BatchEvaluation(
        int number,
        String item,
        int round,
        String evaluator,
        int reserved,
        @Nullable EvaluationSummary outcome) {
    /** Where its record lies, within the folder of the calibration or campaign. */
    public String path() {
        return pathOf(number);
    }

    static String pathOf(int number) {
        return String.format(Locale.ROOT, "evaluations/%04d", number);
    }

    /** Without a sealed count of its invocations, it is taken to have made them all. */
    public int charged() {
        return outcome == null || outcome.usage() == null
                ? reserved
                : outcome.usage().invocations();
    }

    /** One that has not ended is lost. */
    public EvaluationSummary result() {
        return outcome == null ? EvaluationSummary.LOST : outcome;
    }

    BatchEvaluation endedWith(EvaluationSummary ending) {
        return new BatchEvaluation(number, item, round, evaluator, reserved, ending);
    }
}
