package dev.study.evaluator.internal.measure;

import dev.study.evaluator.Judgment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The verdicts that a sample ought to get. */
public record GoldVerdicts(Judgment whole, Map<String, Judgment> leaves) {
    public VerdictAgainstGold mark(EvaluationSummary outcome) {
        return outcome.broke() || outcome.lapsed()
                ? VerdictAgainstGold.NO_VERDICT
                : VerdictAgainstGold.of(whole, outcome.judgment());
    }

    /** A judge may stop at the first failure, so what a fail leaves undecided gets no mark, unless it is a known defect. */
    public Map<String, VerdictAgainstGold> leafMarks(EvaluationSummary outcome) {
        Map<String, VerdictAgainstGold> marks = new LinkedHashMap<>();
        leaves.forEach((id, gold) -> {
            Judgment given = outcome.obligations().getOrDefault(id, Judgment.INDETERMINATE);
            if (mark(outcome) == VerdictAgainstGold.NO_VERDICT) {
                marks.put(id, VerdictAgainstGold.NO_VERDICT);
            } else if (given != Judgment.INDETERMINATE || outcome.judgment() != Judgment.FAIL) {
                marks.put(id, VerdictAgainstGold.of(gold, given));
            } else if (gold == Judgment.FAIL) {
                marks.put(id, VerdictAgainstGold.MISSED_DEFECT);
            }
        });
        return marks;
    }

    /** Whether the evaluator passed on this sample. The right verdict for a wrong reason is not enough. */
    public boolean metBy(EvaluationSummary outcome) {
        Set<VerdictAgainstGold> right = Set.of(VerdictAgainstGold.RIGHT_VERDICT, VerdictAgainstGold.RIGHT_ABSTENTION);
        return right.contains(mark(outcome))
                && right.containsAll(leafMarks(outcome).values());
    }
}
