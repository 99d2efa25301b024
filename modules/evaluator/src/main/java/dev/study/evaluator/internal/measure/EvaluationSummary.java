package dev.study.evaluator.internal.measure;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.FailureClass;
import dev.study.evaluator.Judgment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of one evaluation, cut down to what a calibration or campaign counts.
 *
 * @param usage null, as is the seal, when Study died during it
 */
public record EvaluationSummary(
        Judgment judgment,
        @Nullable FailureClass failureClass,
        Map<String, Judgment> obligations,
        List<String> diagnostics,
        Decision.@Nullable Cost usage,
        @Nullable String seal) {

    static final EvaluationSummary LOST = new EvaluationSummary(
            Judgment.INDETERMINATE, FailureClass.INFRASTRUCTURE, Map.of(), List.of("study-died"), null, null);

    private static final Set<String> LAPSES = Set.of("no-delivery-evidence", "collect", "supplement", "review");

    static EvaluationSummary of(Decision decision, String seal) {
        Map<String, Judgment> obligations = new LinkedHashMap<>();
        decision.obligations().forEach(each -> obligations.put(each.id(), each.judgment()));
        List<String> codes = decision.diagnostics().stream()
                .map(Decision.Diagnostic::code)
                .distinct()
                .toList();
        return new EvaluationSummary(
                decision.judgment(), decision.failureClass(), obligations, codes, decision.usage(), seal);
    }

    /** Whether it is an infrastructure or protocol failure, which says nothing of the delivery. */
    public boolean broke() {
        return failureClass == FailureClass.INFRASTRUCTURE || failureClass == FailureClass.PROTOCOL_COST;
    }

    /** Whether it ended undecided after seeing nothing of the delivery, or after a turn that gave no answer. */
    boolean lapsed() {
        return judgment == Judgment.INDETERMINATE && diagnostics.stream().anyMatch(LAPSES::contains);
    }
}
