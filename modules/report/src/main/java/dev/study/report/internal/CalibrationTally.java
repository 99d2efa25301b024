package dev.study.report.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.custody.ResultFolder;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.measure.Calibrator;
import dev.study.evaluator.internal.measure.Gold;
import dev.study.evaluator.internal.measure.Mark;
import dev.study.evaluator.internal.measure.Outcome;
import dev.study.evaluator.internal.measure.Run;
import dev.study.evaluator.internal.measure.SampleSet;
import dev.study.report.CalibrationReport;
import dev.study.report.Rate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Counts a calibration's marks. */
public final class CalibrationTally {
    private record Marked(Judgment gold, Mark mark) {}

    private CalibrationTally() {}

    public static CalibrationReport of(Path folder, Calibrator.State state) {
        return new CalibrationReport(
                ResultFolder.FORMAT,
                folder.toString(),
                state.set().labels(),
                Measuring.progress(state.books(), state.stop(), state.waiting()),
                Measuring.pools(state.books(), run -> "").stream()
                        .map(runs -> pass(runs, state.set()))
                        .toList());
    }

    private static CalibrationReport.Pass pass(List<Run> runs, SampleSet set) {
        List<List<Marked>> whole = new ArrayList<>();
        List<List<Marked>> leaves = new ArrayList<>();
        List<CalibrationReport.Judged> samples = new ArrayList<>();
        for (Run run : runs) {
            SampleSet.Case sample = requireNonNull(set.cases().get(run.item()));
            Gold gold = sample.gold();
            Outcome outcome = run.result();
            List<Marked> marked = new ArrayList<>();
            Map<String, String> words = new LinkedHashMap<>();
            gold.leafMarks(outcome).forEach((id, mark) -> {
                marked.add(new Marked(requireNonNull(gold.leaves().get(id)), mark));
                words.put(id, mark.toString());
            });
            whole.add(List.of(new Marked(gold.whole(), gold.mark(outcome))));
            leaves.add(marked);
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
        Run first = runs.get(0);
        return new CalibrationReport.Pass(
                first.round(), first.evaluator(), rates(whole), rates(leaves), Measuring.cost(runs), samples);
    }

    private static CalibrationReport.Rates rates(List<List<Marked>> samples) {
        return new CalibrationReport.Rates(
                rate(samples, gold -> gold != Judgment.PASS, Mark.FALSE_PASS, true),
                rate(samples, gold -> gold != Judgment.FAIL, Mark.FALSE_FAIL, true),
                rate(samples, gold -> gold != Judgment.INDETERMINATE, Mark.WRONG_ABSTENTION, true),
                rate(samples, gold -> gold == Judgment.INDETERMINATE, Mark.RIGHT_ABSTENTION, false),
                rate(samples, gold -> gold != Judgment.INDETERMINATE, Mark.RIGHT_VERDICT, false),
                rate(samples, gold -> true, Mark.NO_VERDICT, false));
    }

    private static Rate rate(List<List<Marked>> samples, Predicate<Judgment> among, Mark mark, boolean error) {
        return Measuring.rate(
                samples,
                each -> among.test(each.gold()),
                each -> each.mark() == mark,
                each -> error && each.mark() == Mark.NO_VERDICT);
    }
}
