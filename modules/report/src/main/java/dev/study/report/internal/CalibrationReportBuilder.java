package dev.study.report.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.measure.BatchEvaluation;
import dev.study.evaluator.internal.measure.CalibrationRunner;
import dev.study.evaluator.internal.measure.CalibrationSamples;
import dev.study.evaluator.internal.measure.EvaluationSummary;
import dev.study.evaluator.internal.measure.GoldVerdicts;
import dev.study.evaluator.internal.measure.VerdictAgainstGold;
import dev.study.report.CalibrationReport;
import dev.study.report.Rate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Builds a calibration's report by counting how the evaluator's verdicts compare with the gold. */
public final class CalibrationReportBuilder {
    private record Marked(Judgment gold, VerdictAgainstGold mark) {}

    private CalibrationReportBuilder() {}

    public static CalibrationReport of(Path folder, CalibrationRunner.State state) {
        return new CalibrationReport(
                ResultFolder.FORMAT,
                folder.toString(),
                state.set().labels(),
                CalibrationAndCampaignRates.progress(state.budget(), state.stop(), state.waiting()),
                CalibrationAndCampaignRates.pools(state.budget(), run -> "").stream()
                        .map(runs -> pass(runs, state.set()))
                        .toList());
    }

    private static CalibrationReport.Pass pass(List<BatchEvaluation> runs, CalibrationSamples set) {
        List<List<Marked>> whole = new ArrayList<>();
        List<List<Marked>> leaves = new ArrayList<>();
        List<List<Marked>> leavesOfFails = new ArrayList<>();
        List<CalibrationReport.Judged> samples = new ArrayList<>();
        for (BatchEvaluation run : runs) {
            CalibrationSamples.Case sample = requireNonNull(set.cases().get(run.item()));
            GoldVerdicts gold = sample.gold();
            EvaluationSummary outcome = run.result();
            List<Marked> marked = new ArrayList<>();
            Map<String, String> words = new LinkedHashMap<>();
            gold.leafMarks(outcome).forEach((id, mark) -> {
                marked.add(new Marked(requireNonNull(gold.leaves().get(id)), mark));
                words.put(id, mark.toString());
            });
            whole.add(List.of(new Marked(gold.whole(), gold.mark(outcome))));
            leaves.add(marked);
            if (outcome.judgment() == Judgment.FAIL) {
                leavesOfFails.add(marked);
            }
            samples.add(new CalibrationReport.Judged(
                    run.item(),
                    sample.tags(),
                    gold.whole(),
                    outcome.judgment(),
                    outcome.failureClass(),
                    gold.mark(outcome).toString(),
                    words,
                    gold.metBy(outcome),
                    run.path()));
        }
        BatchEvaluation first = runs.get(0);
        return new CalibrationReport.Pass(
                first.round(),
                first.evaluator(),
                rates(whole),
                rates(leaves),
                CalibrationAndCampaignRates.rate(
                        leavesOfFails,
                        each -> each.gold() == Judgment.FAIL,
                        each -> each.mark() != VerdictAgainstGold.RIGHT_VERDICT,
                        each -> false),
                CalibrationAndCampaignRates.cost(runs),
                samples);
    }

    private static CalibrationReport.Rates rates(List<List<Marked>> samples) {
        return new CalibrationReport.Rates(
                rate(samples, gold -> gold != Judgment.PASS, VerdictAgainstGold.FALSE_PASS, true),
                rate(samples, gold -> gold != Judgment.FAIL, VerdictAgainstGold.FALSE_FAIL, true),
                rate(samples, gold -> gold != Judgment.INDETERMINATE, VerdictAgainstGold.WRONG_ABSTENTION, true),
                rate(samples, gold -> gold == Judgment.INDETERMINATE, VerdictAgainstGold.RIGHT_ABSTENTION, false),
                rate(samples, gold -> gold != Judgment.INDETERMINATE, VerdictAgainstGold.RIGHT_VERDICT, false),
                rate(samples, gold -> true, VerdictAgainstGold.NO_VERDICT, false));
    }

    private static Rate rate(
            List<List<Marked>> samples, Predicate<Judgment> among, VerdictAgainstGold mark, boolean error) {
        return CalibrationAndCampaignRates.rate(
                samples,
                each -> among.test(each.gold()),
                each -> each.mark() == mark,
                each -> error && each.mark() == VerdictAgainstGold.NO_VERDICT);
    }
}
