package dev.study.evaluator.internal.measure;

import dev.study.evaluator.Judgment;
import java.util.Locale;

/** How an evaluator's verdict compares with the gold verdict. */
public enum VerdictAgainstGold {
    RIGHT_VERDICT,
    RIGHT_ABSTENTION,
    FALSE_PASS,
    FALSE_FAIL,
    WRONG_ABSTENTION,
    /** A leaf that is known to fail was left undecided by a fail. */
    MISSED_DEFECT,
    /**
     * The evaluation had an infrastructure or protocol failure, or ended undecided for want of evidence or of an
     * answer. That is no abstention, right or wrong.
     */
    NO_VERDICT;

    static VerdictAgainstGold of(Judgment gold, Judgment given) {
        if (given == gold) {
            return gold == Judgment.INDETERMINATE ? RIGHT_ABSTENTION : RIGHT_VERDICT;
        }
        return switch (given) {
            case PASS -> FALSE_PASS;
            case FAIL -> FALSE_FAIL;
            case INDETERMINATE -> WRONG_ABSTENTION;
            // A leaf that is waived holds nothing back.
            case NOT_APPLICABLE -> gold == Judgment.PASS ? WRONG_ABSTENTION : FALSE_PASS;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
