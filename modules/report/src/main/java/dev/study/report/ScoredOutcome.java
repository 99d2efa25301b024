package dev.study.report;

import dev.study.core.TrialId;
import dev.study.grading.Judgment;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What counts once in a score: a judgment, or all those of a goal.
 *
 * @param score what it earns in place of an end of its scale, if it is decided
 * @param criticalMisses how many of its judgments are critical and unsuccessful
 * @param criticalUnknown how many are critical and unknown
 */
record ScoredOutcome(
        TrialId trial, Verdict verdict, @Nullable Double score, int criticalMisses, int criticalUnknown) {
    /** A judgment as it counts for its own criterion. */
    static ScoredOutcome withScore(Judgment judgment) {
        return of(judgment, judgment.score());
    }

    /** A judgment by its verdict alone. */
    static ScoredOutcome of(Judgment judgment) {
        return of(judgment, null);
    }

    private static ScoredOutcome of(Judgment judgment, @Nullable Double score) {
        Verdict verdict = judgment.verdict();
        return new ScoredOutcome(
                judgment.trial(),
                verdict,
                score,
                judgment.critical() && verdict == Verdict.UNSUCCESSFUL ? 1 : 0,
                judgment.critical() && verdict == Verdict.UNKNOWN ? 1 : 0);
    }

    /** What one trial's judgments add to the arm's whole score. */
    static Collection<ScoredOutcome> ofTrial(List<Judgment> judgments, ReportingRules rules) {
        Map<String, ScoredOutcome> outcomes = new LinkedHashMap<>();
        for (Judgment judgment : judgments) {
            String criterion = judgment.criterion();
            if (criterion.equals(rules.headline())) {
                return List.of(withScore(judgment));
            }
            if (!rules.measures().contains(criterion)) {
                outcomes.merge(rules.scoring().countedAs(criterion, judgment.goal()), of(judgment), ScoredOutcome::and);
            }
        }
        return outcomes.values();
    }

    private ScoredOutcome and(ScoredOutcome other) {
        return new ScoredOutcome(
                trial,
                verdict.and(other.verdict),
                null,
                criticalMisses + other.criticalMisses,
                criticalUnknown + other.criticalUnknown);
    }

    /** The bottom of the scale while it is unknown. */
    double earned(Scale scale) {
        if (verdict == Verdict.UNKNOWN) {
            return scale.low();
        }
        return score != null ? score : verdict == Verdict.ACHIEVED ? scale.high() : scale.low();
    }

    /** The same, from 0 to 1. */
    double share(Scale scale) {
        return scale.share(earned(scale));
    }
}
