package dev.study.report.internal;

import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.measure.Batch;
import dev.study.evaluator.internal.measure.Books;
import dev.study.evaluator.internal.measure.Event;
import dev.study.evaluator.internal.measure.Run;
import dev.study.report.Interval;
import dev.study.report.Measurement;
import dev.study.report.Rate;
import dev.study.report.internal.stats.Range;
import dev.study.report.internal.stats.Readings;
import dev.study.report.internal.stats.Sample;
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

/** The sums that a calibration and a campaign share. */
final class Measuring {
    private Measuring() {}

    /** The runs that may be counted together, by round and then in the order of their first. */
    static List<List<Run>> pools(Books books, Function<Run, String> group) {
        Map<List<Object>, List<Run>> pools = new LinkedHashMap<>();
        books.runs().stream()
                .sorted(Comparator.comparingInt(Run::round))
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
        Range range =
                new Readings(new Sample(sizes, low), new Sample(sizes, sums(kept, counts.or(unknown)))).interval();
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

    static Measurement.Cost cost(List<Run> runs) {
        List<Decision.Cost> known = runs.stream()
                .flatMap(run -> Stream.ofNullable(run.result().usage()))
                .toList();
        List<BigDecimal> prices =
                known.stream().flatMap(cost -> Stream.ofNullable(cost.usd())).toList();
        return new Measurement.Cost(
                runs.stream().mapToInt(Run::charged).sum(),
                known.stream().mapToInt(Decision.Cost::actions).sum(),
                known.stream().mapToLong(Decision.Cost::duration).sum(),
                known.stream().mapToLong(Decision.Cost::tokens).sum(),
                prices.size() < runs.size() ? null : prices.stream().reduce(BigDecimal.ZERO, BigDecimal::add),
                known.stream()
                        .flatMap(cost -> cost.models().stream())
                        .distinct()
                        .toList(),
                runs.size() - known.size());
    }

    static Measurement progress(Books books, Batch.Stop stop, List<String> waiting) {
        return new Measurement(
                Measurement.Stop.valueOf(stop.name()),
                books.granted(),
                books.spent(),
                books.growth().map(Event.Grown::invocations).orElse(0),
                books.growth().map(Event.Grown::authorization).orElse(null),
                waiting);
    }
}
