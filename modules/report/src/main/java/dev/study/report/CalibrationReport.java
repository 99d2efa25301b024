package dev.study.report;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an evaluator's verdicts compare with gold.
 *
 * @param labels where the gold comes from: {@code constructed}, {@code model-labelled} or {@code human-labelled}
 * @param passes one for each round and evaluator identity, since neither is ever pooled
 */
public record CalibrationReport(int format, String path, String labels, Measurement progress, List<Pass> passes) {
    /**
     * @param round 0 for the first pass, then the number of the recheck
     * @param missedDefects of the leaves whose gold is fail, in the samples that it failed, those that it did not fail
     */
    public record Pass(
            int round,
            String evaluator,
            Rates whole,
            Rates leaves,
            Rate missedDefects,
            Measurement.Cost cost,
            List<Judged> samples) {}

    /**
     * Each rate is of the cases in which it could occur. A case with no verdict raises the upper end of each error's
     * interval, as if it had been that error.
     */
    public record Rates(
            Rate falsePasses,
            Rate falseFails,
            Rate wrongAbstentions,
            Rate rightAbstentions,
            Rate rightVerdicts,
            Rate noVerdict) {}

    /**
     * @param passed whether the mark and those of the leaves are all right
     * @param record the evaluation's folder, relative to the calibration's
     */
    public record Judged(
            String id,
            List<String> tags,
            Judgment gold,
            Judgment judgment,
            Decision.@Nullable FailureClass failureClass,
            String mark,
            Map<String, String> leaves,
            boolean passed,
            String record) {}
}
