package dev.study.report;

import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import java.util.List;

/**
 * What one grading of one result shows. Its JSON form is the report that the command prints.
 *
 * @param scores in the arms' declared order
 * @param comparisons one for every pair, the earlier arm as the baseline
 */
public record Report(
        String result,
        String path,
        String grading,
        String name,
        List<Score> scores,
        List<Comparison> comparisons,
        Metrics metrics,
        List<Repetition> repetitions,
        List<Agreement> agreement,
        List<Unknowns> unknowns,
        List<Consumption> usage,
        Operations operations,
        Provenance provenance) {

    /** Reads each trial and each judgment once, and keeps only small sums of them. */
    public static Report of(Result result, Grading grading) {
        var tally = new Tally(result.manifest(), result.path().toString(), grading.criteria());
        for (TrialId trial : result.trials()) {
            tally.add(result.trial(trial));
        }
        grading.forEach(tally::add);
        return tally.report(grading.id());
    }
}
