package dev.study.report.internal;

import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.core.result.Stages;
import dev.study.grading.internal.judge.PairwiseJudging.Outcome;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The statistics of a pairwise judging, with the scenario or its cluster as the unit.
 *
 * @param winner positive when the judges prefer the arm, negative for the baseline, and 0 when neither is proved
 */
public record PreferenceTally(List<Outcome> outcomes, ArmDifference contrast, int winner) {
    public static PreferenceTally of(Result result, Map<TrialId, Outcome> outcomes) {
        Map<String, List<Outcome>> units = new LinkedHashMap<>();
        outcomes.forEach((trial, outcome) -> {
            String cluster = result.scenario(trial).cluster();
            units.computeIfAbsent(
                            cluster == null ? "scenario " + trial.scenario() : "cluster " + cluster,
                            unit -> new ArrayList<>())
                    .add(outcome);
        });
        Stages stages = result.stages();
        double level = ArmDifference.levelAt(
                stages,
                outcomes.keySet().stream()
                        .mapToInt(trial -> stages.stageOf(trial.scenario()))
                        .max()
                        .orElseThrow());
        var contrast = new ArmDifference(
                wins(units.values(), Outcome.BASELINE, level), wins(units.values(), Outcome.ARM, level));
        return new PreferenceTally(List.copyOf(outcomes.values()), contrast, contrast.winner(contrast.p()));
    }

    public int pairs() {
        return outcomes.size();
    }

    public int count(Outcome outcome) {
        return Collections.frequency(outcomes, outcome);
    }

    /** Said of the arm. */
    public String verdict() {
        return winner == 0 ? "undecided" : winner > 0 ? "better" : "worse";
    }

    public String summary(String baseline, String arm) {
        return String.format(
                Locale.ROOT,
                "%s: of %s they prefer %s in %,d and %s in %,d, with no preference in %,d and %,d unknown.",
                winner == 0
                        ? "The judges show no clear preference"
                        : "The judges prefer " + (winner > 0 ? arm : baseline),
                Text.count(pairs(), "pair"),
                baseline,
                count(Outcome.BASELINE),
                arm,
                count(Outcome.ARM),
                count(Outcome.TIE) + count(Outcome.FLIP),
                count(Outcome.UNKNOWN));
    }

    private static ScoreBounds wins(Collection<List<Outcome>> units, Outcome side, double level) {
        double[] sizes = units.stream().mapToDouble(List::size).toArray();
        double[] sure = units.stream()
                .mapToDouble(unit -> Collections.frequency(unit, side))
                .toArray();
        double[] atMost = units.stream()
                .mapToDouble(unit -> Collections.frequency(unit, side) + Collections.frequency(unit, Outcome.UNKNOWN))
                .toArray();
        return new ScoreBounds(new WeightedSample(sizes, sure), new WeightedSample(sizes, atMost), false, level);
    }
}
