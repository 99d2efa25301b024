package dev.study.evaluator.internal.measure;

import dev.study.evaluator.Judgment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The verdicts that a sample ought to get. */
public record Gold(Judgment whole, Map<String, Judgment> leaves) {
    public Mark mark(Outcome outcome) {
        return outcome.broke() || outcome.lapsed() ? Mark.NO_VERDICT : Mark.of(whole, outcome.judgment());
    }

    /** A judge may stop at the first failure, so what a fail leaves undecided gets no mark. */
    public Map<String, Mark> leafMarks(Outcome outcome) {
        Map<String, Mark> marks = new LinkedHashMap<>();
        leaves.forEach((id, gold) -> {
            Judgment given = outcome.obligations().getOrDefault(id, Judgment.INDETERMINATE);
            if (mark(outcome) == Mark.NO_VERDICT) {
                marks.put(id, Mark.NO_VERDICT);
            } else if (given != Judgment.INDETERMINATE || outcome.judgment() != Judgment.FAIL) {
                marks.put(id, Mark.of(gold, given));
            }
        });
        return marks;
    }

    /** Whether the evaluator passed on this sample. The right verdict for a wrong reason is not enough. */
    public boolean metBy(Outcome outcome) {
        Set<Mark> right = Set.of(Mark.RIGHT_VERDICT, Mark.RIGHT_ABSTENTION);
        return right.contains(mark(outcome))
                && right.containsAll(leafMarks(outcome).values());
    }
}
