package dev.study.evaluator.internal.measure;

import dev.study.evaluator.Judgment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The verdicts that a sample ought to get. */
public record GoldVerdicts(Judgment whole, Map<String, Judgment> leaves) {
    public CalibrationMark mark(EvaluationSummary outcome) {
        return outcome.broke() || outcome.lapsed()
                ? CalibrationMark.NO_VERDICT
                : CalibrationMark.of(whole, outcome.judgment());
    }

    /** A judge may stop at the first failure, so what a fail leaves undecided gets no mark. */
    public Map<String, CalibrationMark> leafMarks(EvaluationSummary outcome) {
        Map<String, CalibrationMark> marks = new LinkedHashMap<>();
        leaves.forEach((id, gold) -> {
            Judgment given = outcome.obligations().getOrDefault(id, Judgment.INDETERMINATE);
            if (mark(outcome) == CalibrationMark.NO_VERDICT) {
                marks.put(id, CalibrationMark.NO_VERDICT);
            } else if (given != Judgment.INDETERMINATE || outcome.judgment() != Judgment.FAIL) {
                marks.put(id, CalibrationMark.of(gold, given));
            }
        });
        return marks;
    }

    /** Whether the evaluator passed on this sample. The right verdict for a wrong reason is not enough. */
    public boolean metBy(EvaluationSummary outcome) {
        Set<CalibrationMark> right = Set.of(CalibrationMark.RIGHT_VERDICT, CalibrationMark.RIGHT_ABSTENTION);
        return right.contains(mark(outcome))
                && right.containsAll(leafMarks(outcome).values());
    }
}
