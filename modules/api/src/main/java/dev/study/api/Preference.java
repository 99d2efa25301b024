package dev.study.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.study.core.meter.Amount;
import dev.study.core.result.Result;
import dev.study.grading.internal.judge.PairwiseJudging;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import dev.study.spi.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which of two arms' outputs a panel prefers. It is the judges' opinion, and no label checks it.
 *
 * @param flipped pairs whose answer changed with their order or their judge, which count as no preference
 * @param unknown pairs with a failed goal or an unusable reply
 * @param lower the share of pairs that prefer the arm less the share that prefer the baseline, with every unknown
 *     preferring the baseline
 * @param upper the same with every unknown preferring the arm
 * @param interval 95%, with the scenario or its cluster as the unit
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
        Map<String, List<PairwiseJudging.Outcome>> units = new LinkedHashMap<>();
        done.outcomes().forEach((trial, outcome) -> {
            String cluster = result.scenario(trial).cluster();
            units.computeIfAbsent(
                            cluster == null ? "scenario " + trial.scenario() : "cluster " + cluster,
                            unit -> new ArrayList<>())
                    .add(outcome);
        });
        var contrast = new ArmDifference(
                wins(units.values(), PairwiseJudging.Outcome.BASELINE),
                wins(units.values(), PairwiseJudging.Outcome.ARM));
        Collection<PairwiseJudging.Outcome> all = done.outcomes().values();
        int winner = contrast.winner(contrast.p());
        int forBaseline = Collections.frequency(all, PairwiseJudging.Outcome.BASELINE);
        int forArm = Collections.frequency(all, PairwiseJudging.Outcome.ARM);
        int unknown = Collections.frequency(all, PairwiseJudging.Outcome.UNKNOWN);
        String summary = String.format(
                Locale.ROOT,
                "%s: of %s they prefer %s in %,d and %s in %,d, with no preference in %,d and %,d unknown.",
                winner == 0
                        ? "The judges show no clear preference"
                        : "The judges prefer " + (winner > 0 ? arm : baseline),
                Text.count(all.size(), "pair"),
                baseline,
                forBaseline,
                arm,
                forArm,
                all.size() - forBaseline - forArm - unknown,
                unknown);
        Amount spent = done.spent();
        return new Preference(
                summary,
                baseline,
                arm,
                question,
                all.size(),
                forBaseline,
                forArm,
                Collections.frequency(all, PairwiseJudging.Outcome.TIE),
                Collections.frequency(all, PairwiseJudging.Outcome.FLIP),
                unknown,
                contrast.gap().low(),
                contrast.gap().high(),
                List.of(contrast.interval().low(), contrast.interval().high()),
                contrast.p(),
                winner == 0 ? "undecided" : winner > 0 ? "better" : "worse",
                new Spent(spent.calls(), spent.tokens(), spent.bytes(), done.priced() ? spent.usd() : null),
                done.judging().toString());
    }

    private static ScoreBounds wins(Collection<List<PairwiseJudging.Outcome>> units, PairwiseJudging.Outcome side) {
        double[] sizes = units.stream().mapToDouble(List::size).toArray();
        double[] sure = units.stream()
                .mapToDouble(unit -> Collections.frequency(unit, side))
                .toArray();
        double[] atMost = units.stream()
                .mapToDouble(unit -> Collections.frequency(unit, side)
                        + Collections.frequency(unit, PairwiseJudging.Outcome.UNKNOWN))
                .toArray();
        return new ScoreBounds(new WeightedSample(sizes, sure), new WeightedSample(sizes, atMost));
    }
}
