package dev.study.report;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an evaluator found of many deliveries. With no gold, it cannot say whether that was right.
 *
 * @param frozen the identity of the evaluator that the holdouts are held to, once one has run
 * @param leftOut the earlier evaluations whose delivery cannot be judged again, with the reason for each
 * @param passes one for each round, group and evaluator identity, since none is ever pooled
 */
public record CampaignReport(
        int format,
        String path,
        Measurement progress,
        @Nullable String frozen,
        List<Member> inventory,
        Map<String, String> leftOut,
        List<Pass> passes) {

    /** @param group {@code development}, {@code holdout} or {@code consumed} */
    public record Member(
            String id,
            String lineage,
            String declaredGroup,
            String group,
            @Nullable String duplicateOf) {}

    /**
     * @param round 0 for the first pass, then the number of the recheck
     * @param noVerdict infrastructure and protocol failures
     */
    public record Pass(
            int round,
            String group,
            String evaluator,
            Rate pass,
            Rate fail,
            Rate indeterminate,
            Rate noVerdict,
            Measurement.Cost cost,
            List<Assessed> deliveries) {}

    /** @param record the evaluation's folder, relative to the campaign's */
    public record Assessed(String id, Judgment judgment, Decision.@Nullable FailureClass failureClass, String record) {}
}
