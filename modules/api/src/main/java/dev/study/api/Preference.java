package dev.study.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.study.core.meter.Amount;
import dev.study.core.result.Result;
import dev.study.grading.internal.judge.PairwiseJudging;
import dev.study.grading.internal.judge.PairwiseJudging.Outcome;
import dev.study.report.internal.PreferenceTally;
import dev.study.report.internal.stats.ArmDifference;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of two arms' outputs a panel prefers. It is the judges' opinion, and no label checks it.
 *
 * @param flipped pairs whose answer changed with their order or their judge, which count as no preference
 * @param unknown pairs with a failed goal or an unusable reply
 * @param lower the share of pairs that prefer the arm less the share that prefer the baseline, with every unknown
 *     preferring the baseline
 * @param upper the same with every unknown preferring the arm
 * @param interval with the scenario or its cluster as the unit
 * @param level of the interval and the verdict: 0.05, unless the run had looks
 * @param verdict {@code better}, {@code worse} or {@code undecided}, said of the arm
 * @param spent what the meter counted for the judges
 * @param judging the folder that holds the judges' replies
 */
public record Preference(
        String summary,
        String baseline,
        String arm,
        String question,
        int pairs,
        int preferBaseline,
        int preferArm,
        int tied,
        int flipped,
        int unknown,
        double lower,
        double upper,
        List<Double> interval,
        double level,
        double p,
        String verdict,
        Spent spent,
        String judging) {
    /** {@code usd} is null, not 0, when a call had no price. */
    public record Spent(
            long calls,
            long tokens,
            long bytes,

            @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
            BigDecimal usd) {}

    static Preference of(Result result, String baseline, String arm, String question, PairwiseJudging.Done done) {
        PreferenceTally tally = PreferenceTally.of(result, done.outcomes());
        ArmDifference contrast = tally.contrast();
        Amount spent = done.spent();
        return new Preference(
                tally.summary(baseline, arm),
                baseline,
                arm,
                question,
                tally.pairs(),
                tally.count(Outcome.BASELINE),
                tally.count(Outcome.ARM),
                tally.count(Outcome.TIE),
                tally.count(Outcome.FLIP),
                tally.count(Outcome.UNKNOWN),
                contrast.gap().low(),
                contrast.gap().high(),
                List.of(contrast.interval().low(), contrast.interval().high()),
                contrast.level(),
                contrast.p(),
                tally.verdict(),
                new Spent(spent.calls(), spent.tokens(), spent.bytes(), done.priced() ? spent.usd() : null),
                done.judging().toString());
    }
}
