package dev.study.report.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.TrialId;
import dev.study.core.meter.Amount;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.report.Consumption;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plots each arm's score against its cost and against its latency. An arm whose figure is unknown is named, never drawn
 * at 0.
 */
final class TradeOffPlots {
    /** A median needs no more, and reading every trial again would slow a large report. */
    private static final int TIMED_TRIALS = 250;

    private TradeOffPlots() {}

    static List<ChartLayout.Scatter> of(Report report, Result result) {
        return Stream.of(cost(report, result), latency(report, result))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<ChartLayout.Scatter> cost(Report report, Result result) {
        Map<String, List<Consumption>> spent = report.usage().stream()
                .filter(row -> !row.grading() && row.role() != Role.USER)
                .collect(Collectors.groupingBy(Consumption::arm));
        spent.values().removeIf(rows -> rows.stream().anyMatch(row -> row.unmetered() > 0));
        List<Consumption> all = spent.values().stream().flatMap(List::stream).toList();
        if (all.stream().allMatch(row -> row.charged() == 0 && usd(row) == 0)) {
            return Optional.empty();
        }
        // Replayed and reused calls cost no money, which would flatter their arm.
        boolean money = all.stream().allMatch(row -> row.usd() != null && row.replayed() + row.reused() == 0)
                && all.stream().anyMatch(row -> usd(row) > 0);
        DoubleFunction<String> unit =
                value -> money ? NumberText.dollars(BigDecimal.valueOf(value)) : Text.count(Math.round(value), "token");
        Map<String, List<Amount>> cut = cutShort(report, result);
        List<ChartLayout.Measure> measures = new ArrayList<>();
        for (Score score : report.scores()) {
            List<Consumption> rows = spent.get(score.arm());
            List<Amount> leftOut = cut.getOrDefault(score.arm(), List.of());
            long trials = executed(report, score) - leftOut.size();
            if (rows != null && trials > 0) {
                double whole = rows.stream()
                        .mapToDouble(row -> money ? usd(row) : row.charged())
                        .sum();
                Amount less = leftOut.stream().reduce(Amount.ZERO, Amount::plus);
                double each = Math.max(0, whole - (money ? less.usd().doubleValue() : less.tokens())) / trials;
                String bound = rows.stream().anyMatch(row -> row.unknown() > 0) ? "up to " : "";
                measures.add(new ChartLayout.Measure(
                        report.scores().indexOf(score) + 1, score, each, bound + unit.apply(each)));
            }
        }
        String caption = "The mean for a trial that ran, without judges." + missing(report, measures);
        return Optional.of(ChartLayout.scatter("Score against cost", caption, measures, unit));
    }

    /** By arm, what each trial spent that a series limit ended. That is no measure of what a whole one costs. */
    private static Map<String, List<Amount>> cutShort(Report report, Result result) {
        boolean any = report.operations().trials().attributions().stream()
                .flatMap(group -> group.stops().stream()
                        .map(stop -> new Stop(requireNonNull(group.layer()), stop.id(), null, null)))
                .anyMatch(Stop::ofSeries);
        if (!any) {
            return Map.of();
        }
        return result.trials().stream()
                .flatMap(trial -> result.attempt(trial).stream())
                .filter(attempt -> attempt.executed() && endedBySeries(attempt))
                .map(attempt -> result.trial(attempt.trial()))
                .collect(Collectors.groupingBy(
                        TrialRecord::arm, Collectors.mapping(TradeOffPlots::charged, Collectors.toList())));
    }

    private static Amount charged(TrialRecord trial) {
        return trial.armsCalls().stream().map(Call::charged).reduce(Amount.ZERO, Amount::plus);
    }

    private static boolean endedBySeries(Attempt attempt) {
        Failure failure = attempt.failure();
        return failure != null && failure.stop() != null && failure.stop().ofSeries();
    }

    /** Trials that never ran spent nothing, and would make an arm look cheaper than it is. */
    private static long executed(Report report, Score score) {
        long unexecuted = report.operations().trials().attributions().stream()
                .filter(group -> !group.executed())
                .mapToLong(group -> group.arms().getOrDefault(score.arm(), 0L))
                .sum();
        return (long) requireNonNullElse(score.scenarios(), report.provenance().scenarios())
                        * report.provenance().repetitions()
                - unexecuted;
    }

    private static double usd(Consumption row) {
        return row.usd() == null ? 0 : Double.parseDouble(row.usd());
    }

    private static Optional<ChartLayout.Scatter> latency(Report report, Result result) {
        if (report.provenance().replay() != null) {
            return Optional.empty();
        }
        boolean sampled = false;
        List<ChartLayout.Measure> measures = new ArrayList<>();
        for (int i = 0; i < report.scores().size(); i++) {
            int arm = i + 1;
            int[] ran = IntStream.rangeClosed(1, report.provenance().scenarios())
                    .filter(scenario -> result.stages().needs(new TrialId(1, scenario, arm)))
                    .toArray();
            int trials = ran.length * report.provenance().repetitions();
            int timed = Math.min(trials, TIMED_TRIALS);
            sampled |= timed < trials;
            long[] millis = IntStream.range(0, timed)
                    .map(nth -> (int) ((long) nth * trials / timed))
                    .mapToObj(place -> new TrialId(place / ran.length + 1, ran[place % ran.length], arm))
                    .flatMap(trial -> result.attempt(trial).stream())
                    .filter(attempt -> attempt.executed() && !endedBySeries(attempt))
                    .mapToLong(Attempt::duration)
                    .sorted()
                    .toArray();
            if (millis.length > 0) {
                double median = (double) millis[(millis.length - 1) / 2];
                measures.add(new ChartLayout.Measure(arm, report.scores().get(i), median, NumberText.duration(median)));
            }
        }
        if (measures.stream().allMatch(measure -> measure.value() < 2)) {
            return Optional.empty();
        }
        String caption = "The median time of a trial"
                + (sampled ? ", over " + TIMED_TRIALS + " evenly spaced trials of each arm." : ".")
                + missing(report, measures);
        return Optional.of(ChartLayout.scatter("Score against latency", caption, measures, NumberText::duration));
    }

    private static String missing(Report report, List<ChartLayout.Measure> measures) {
        List<String> arms =
                new ArrayList<>(report.scores().stream().map(Score::arm).toList());
        measures.forEach(measure -> arms.remove(measure.score().arm()));
        return arms.isEmpty() ? "" : " Unknown for " + ReportHeadlines.list(arms, "and") + ".";
    }
}
