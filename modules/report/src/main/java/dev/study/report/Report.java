package dev.study.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Scoring;
import dev.study.grading.internal.SliceColumns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What one grading of one result shows. Its JSON form is the report that the command prints.
 *
 * @param score what counts once in the scores and their comparisons
 * @param measure the criterion whose mean the scores are, when the rubric has only measures; else null
 * @param scores in the arms' declared order
 * @param ranking the arms, the highest sure score first
 * @param comparisons one for every pair, the earlier arm as the baseline; past 100 arms, those with the first or the best
 * @param factors one for each key that a matrix varies
 * @param gates in declared order
 * @param baseline what this result shares with the stored one that its gates name; null without one
 * @param judged one for each arm that has a model's labels
 * @param until null for a run that had no rule for stopping
 */
public record Report(
        String result,
        String path,
        String grading,
        String name,
        Scoring score,
        @Nullable String measure,
        List<Score> scores,
        List<Rank> ranking,
        List<Comparison> comparisons,
        List<Factor> factors,
        List<GateResult> gates,
        @Nullable Overlap baseline,
        Metrics metrics,
        List<Slice> slices,
        List<Repetition> repetitions,
        List<Agreement> agreement,
        List<Judged> judged,
        List<Unknowns> unknowns,
        List<Consumption> usage,
        Operations operations,
        Provenance provenance,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable EarlyStop until) {

    /**
     * Reads each trial and each judgment once, and keeps only small sums of them. A gate that names a stored arm is
     * undecided.
     */
    public static Report of(Result result, Grading grading) {
        return tally(result, grading, null, List.of());
    }

    /** Refuses a baseline that the gates cannot be decided against. */
    public static Report of(Result result, Grading grading, Baseline baseline) {
        return of(result, grading, baseline, List.of());
    }

    /** Has slices for the columns {@code by}, as well as the rubric's. Refuses a column that no row has. */
    public static Report of(Result result, Grading grading, Baseline baseline, List<String> by) {
        return tally(result, grading, baseline.pair(result, grading), by);
    }

    private static Report tally(Result result, Grading grading, @Nullable PairedResults baseline, List<String> by) {
        var builder = new ReportBuilder(
                result.manifest(),
                result.stages(),
                result.path().toString(),
                ReuseCommand.of(result, baseline),
                grading.criteria(),
                grading.gates(),
                ReportingRules.of(grading));
        slice(result, grading, by, builder);
        result.summarise(TrialSummary::of, builder::add);
        grading.forEachTrial(builder::add);
        grading.forEachLabelled(builder::add);
        builder.labelsNotBlind(grading.labelsNotBlind());
        grading.forEachJudgeCall(builder::add);
        return builder.report(grading.id(), grading.randomHumanSample(), baseline);
    }

    private static void slice(Result result, Grading grading, List<String> by, ReportBuilder builder) {
        var asked = new SliceColumns(by);
        List<String> columns = Stream.concat(grading.by().stream(), asked.names().stream())
                .distinct()
                .toList();
        int scenarios = columns.isEmpty() ? 0 : result.manifest().definition().scenarios();
        for (int scenario = 1; scenario <= scenarios; scenario++) {
            JsonNode row = result.scenario(new TrialId(1, scenario, 1)).row();
            asked.see(row);
            for (String column : columns) {
                builder.slice(scenario, column, row);
            }
        }
        asked.forEachMissing((what, fix) -> {
            throw StudyException.config(what + "\n  fix: " + fix);
        });
    }

    /** Failed if any gate failed, else undecided if any is, else passed. Empty when no gate is declared. */
    public Optional<GateResult.Outcome> gateOutcome() {
        return GateResult.Outcome.worst(gates);
    }
}
