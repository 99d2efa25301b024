package dev.study.report;

import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Scoring;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one grading of one result shows. Its JSON form is the report that the command prints.
 *
 * @param score what counts once in the scores and their comparisons
 * @param scores in the arms' declared order
 * @param comparisons one for every pair, the earlier arm as the baseline
 * @param gates in declared order
 * @param baseline what this result shares with the stored one that its gates name; null without one
 * @param judged one for each arm that has a model's labels
 */
public record Report(
        String result,
        String path,
        String grading,
        String name,
        Scoring score,
        List<Score> scores,
        List<Comparison> comparisons,
        List<GateResult> gates,
        @Nullable Overlap baseline,
        Metrics metrics,
        List<Repetition> repetitions,
        List<Agreement> agreement,
        List<Judged> judged,
        List<Unknowns> unknowns,
        List<Consumption> usage,
        Operations operations,
        Provenance provenance) {

    /**
     * Reads each trial and each judgment once, and keeps only small sums of them. A gate that names a stored arm is
     * undecided.
     */
    public static Report of(Result result, Grading grading) {
        return tally(result, grading, null);
    }

    /** Refuses a baseline that the gates cannot be decided against. */
    public static Report of(Result result, Grading grading, Baseline baseline) {
        return tally(result, grading, baseline.pair(result, grading));
    }

    private static Report tally(Result result, Grading grading, @Nullable PairedResults baseline) {
        var builder = new ReportBuilder(
                result.manifest(),
                result.path().toString(),
                grading.criteria(),
                grading.gates(),
                ReportingRules.of(grading));
        result.summarise(TrialSummary::of, builder::add);
        grading.forEachTrial(builder::add);
        grading.forEachLabelled(builder::add);
        grading.forEachJudgeCall(builder::add);
        return builder.report(grading.id(), grading.randomHumanSample(), baseline);
    }

    /** Failed if any gate failed, else undecided if any is, else passed. Empty when no gate is declared. */
    public Optional<GateResult.Outcome> gateOutcome() {
        return GateResult.Outcome.worst(gates);
    }
}
