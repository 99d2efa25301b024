package dev.study.report.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.measure.BatchEvaluation;
import dev.study.evaluator.internal.measure.BudgetEvent;
import dev.study.evaluator.internal.measure.BudgetState;
import dev.study.evaluator.internal.measure.EvaluationBatch;
import dev.study.report.Interval;
import dev.study.report.Measurement;
import dev.study.report.Rate;
import dev.study.report.internal.stats.NumericRange;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the rates, costs and progress that the reports of a calibration and of a campaign share. */
final class CalibrationAndCampaignRates {
    private CalibrationAndCampaignRates() {}

    /** The runs that may be counted together, by round and then in the order of their first. */
    static List<List<BatchEvaluation>> pools(BudgetState budgetState, Function<BatchEvaluation, String> group) {
        Map<List<Object>, List<BatchEvaluation>> pools = new LinkedHashMap<>();
        budgetState.runs().stream()
                .sorted(Comparator.comparingInt(BatchEvaluation::round))
                .forEach(run -> pools.computeIfAbsent(
                                List.of(run.round(), run.evaluator(), group.apply(run)), unused -> new ArrayList<>())
                        .add(run));
        return List.copyOf(pools.values());
    }

    /**
     * @param units the cases, with those that are not independent of one another together
     * @param unknown those that might have counted
     */
    static <T> Rate rate(Collection<List<T>> units, Predicate<T> among, Predicate<T> counts, Predicate<T> unknown) {
        List<List<T>> kept = units.stream()
                .map(unit -> unit.stream().filter(among).toList())
                .filter(unit -> !unit.isEmpty())
                .toList();
        if (kept.isEmpty()) {
            return new Rate(0, 0, null);
        }
        double[] sizes = sums(kept, each -> true);
        double[] low = sums(kept, counts);
        NumericRange range = new ScoreBounds(
                        new WeightedSample(sizes, low), new WeightedSample(sizes, sums(kept, counts.or(unknown))))
                .interval();
        return new Rate(
                (int) Arrays.stream(low).sum(),
                (int) Arrays.stream(sizes).sum(),
                new Interval(range.low(), range.high()));
    }

    private static <T> double[] sums(List<List<T>> units, Predicate<T> counts) {
        return units.stream()
                .mapToDouble(unit -> (double) unit.stream().filter(counts).count())
                .toArray();
    }

    static Measurement.Cost cost(List<BatchEvaluation> runs) {
        List<Decision.Cost> known = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.result().usage()))
                .toList();
        List<BigDecimal> prices =
                known.stream().flatMap(cost -> Stream.ofNullable(cost.usd())).toList();
        return new Measurement.Cost(
                runs.stream().mapToInt(BatchEvaluation::charged).sum(),
                known.stream().mapToInt(Decision.Cost::actions).sum(),
                known.stream().mapToLong(Decision.Cost::duration).sum(),
                known.stream().mapToLong(Decision.Cost::tokens).sum(),
                reported(known, Decision.Cost::inputTokens),
                reported(known, Decision.Cost::cachedTokens),
                reported(known, Decision.Cost::outputTokens),
                prices.size() < runs.size() ? null : prices.stream().reduce(BigDecimal.ZERO, BigDecimal::add),
                known.stream()
                        .flatMap(cost -> cost.models().stream())
                        .distinct()
                        .toList(),
                runs.size() - known.size());
    }

    private static long reported(List<Decision.Cost> costs, Function<Decision.Cost, @Nullable Long> tokens) {
        return costs.stream()
                .mapToLong(cost -> requireNonNullElse(tokens.apply(cost), 0L))
                .sum();
    }

    static Measurement progress(BudgetState budgetState, EvaluationBatch.StopReason stop, List<String> waiting) {
        return new Measurement(
                Measurement.Stop.valueOf(stop.name()),
                budgetState.granted(),
                budgetState.spent(),
                budgetState.growth().map(BudgetEvent.Increased::invocations).orElse(0),
                budgetState.growth().map(BudgetEvent.Increased::authorization).orElse(null),
                waiting);
    }
}
