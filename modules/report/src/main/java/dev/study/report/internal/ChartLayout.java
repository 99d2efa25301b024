package dev.study.report.internal;

import dev.study.core.Cause;
import dev.study.grading.Scale;
import dev.study.report.Comparison;
import dev.study.report.Operations;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lays out the report's plots as positions on an axis. Each position is a percentage, so a plot fits any width without
 * a script.
 */
final class ChartLayout {
    private static final int MAX_ROWS = 60;

    private ChartLayout() {}

    record Span(String from, String to, String width) {}

    record Tick(String at, String label) {}

    /** {@code group} heads the first bar of a group. The solid part is certain, and the band is what unknowns leave open. */
    record Bar(
            String group,
            String name,
            String figure,
            String tone,
            @Nullable Span solid,
            @Nullable Span band,
            @Nullable Span whisker,
            @Nullable String dot) {}

    record Bars(
            String caption,
            List<Bar> bars,
            List<Tick> ticks,
            @Nullable String zero) {}

    /** An arm's place on a plot's horizontal axis. Its number is its declared position, the same in every plot. */
    record Measure(int number, Score score, double value, String shown) {}

    record Point(int number, String name, String figure, String x, String y, Span band, Span whisker) {}

    record Scatter(
            String heading,
            String caption,
            List<Point> points,
            List<Tick> ticks,
            String bottom,
            String middle,
            String top) {}

    private static final List<Tick> SHARES = IntStream.rangeClosed(0, 4)
            .mapToObj(quarter -> new Tick(at(quarter / 4.0), 25 * quarter + "%"))
            .toList();

    private static final String SCORE_KEY =
            "Solid: achieved. Hatched: unknown, which could go either way. Line: the 95% interval.";

    static Bars scores(List<Score> scores) {
        return bars(key(scores), scores.stream().map(score -> bar("", score)), ticks(scores), null);
    }

    private static String key(List<Score> scores) {
        String key =
                scores.stream().allMatch(score -> score.level() == null) ? SCORE_KEY : SCORE_KEY.replace("95% ", "");
        return scores.stream().allMatch(score -> score.scale() == null)
                ? key
                : key.replace("achieved", "the score, as a part of its scale");
    }

    /** In the units of the scale, if all have the same. */
    static List<Tick> ticks(List<Score> scores) {
        Scale scale = scores.isEmpty() ? null : scores.get(0).scale();
        return scale == null || !scores.stream().allMatch(score -> scale.equals(score.scale()))
                ? SHARES
                : IntStream.rangeClosed(0, 4)
                        .mapToObj(quarter ->
                                new Tick(at(quarter / 4.0), NumberText.units(scale, scale.score(quarter / 4.0))))
                        .toList();
    }

    static double share(Score of, double value) {
        return of.scale() == null ? value : of.scale().share(value);
    }

    /** The arms' scores in each of some groups, such as criteria or slices. */
    static <T> Bars groups(List<T> groups, Function<T, String> name, Function<T, List<Score>> scores) {
        List<Score> all = groups.stream().map(scores).flatMap(List::stream).toList();
        return bars(
                key(all),
                groups.stream()
                        .flatMap(group -> scores.apply(group).stream()
                                .map(score ->
                                        bar(score.equals(scores.apply(group).get(0)) ? name.apply(group) : "", score))),
                ticks(all),
                null);
    }

    private static Bar bar(String group, Score score) {
        return new Bar(
                group,
                score.arm(),
                score.total() == 0 ? "not needed" : NumberText.scores(score.scale(), score.lower(), score.upper()),
                "plain",
                span(0, share(score, score.lower())),
                span(share(score, score.lower()), share(score, score.upper())),
                span(
                        share(score, score.interval().low()),
                        share(score, score.interval().high())),
                null);
    }

    static Bars differences(List<Comparison> comparisons) {
        Scale scale = comparisons.isEmpty() ? null : comparisons.get(0).scale();
        double width = scale == null ? 1 : scale.width();
        double widest = comparisons.stream()
                .mapToDouble(
                        row -> Math.max(-row.interval().low(), row.interval().high()))
                .max()
                .orElse(1);
        double reach = width
                * DoubleStream.of(0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6)
                        .filter(round -> round * width >= widest)
                        .findFirst()
                        .orElse(1);
        DoubleUnaryOperator place = gap -> (gap / reach + 1) / 2;
        return bars(
                "Paired by scenario. Right of zero favours the arm named first. Line: the "
                        + (comparisons.stream().allMatch(row -> row.level() == null) ? "95% interval." : "interval.")
                        + " Hatched: what the unknowns leave open.",
                comparisons.stream()
                        .map(row -> new Bar(
                                "",
                                row.arm() + " against " + row.baseline(),
                                NumberText.gaps(scale, row.lower(), row.upper()) + ", " + row.verdict(),
                                row.verdict().toString(),
                                null,
                                span(place.applyAsDouble(row.lower()), place.applyAsDouble(row.upper())),
                                span(
                                        place.applyAsDouble(row.interval().low()),
                                        place.applyAsDouble(row.interval().high())),
                                row.lower() == row.upper() ? at(place.applyAsDouble(row.lower())) : null)),
                IntStream.rangeClosed(0, 4)
                        .mapToObj(step -> new Tick(
                                at(step / 4.0),
                                NumberText.gaps(scale, reach * (step - 2) / 2, reach * (step - 2) / 2)
                                        .replaceFirst("\\.0$", "")))
                        .toList(),
                at(0.5));
    }

    static Bars failures(Report report) {
        Map<Cause, Map<String, Long>> causes = new EnumMap<>(Cause.class);
        for (Operations.Attribution group : report.operations().trials().attributions()) {
            Map<String, Long> arms = causes.computeIfAbsent(group.cause(), cause -> new LinkedHashMap<>());
            group.arms().forEach((arm, count) -> arms.merge(arm, count, Long::sum));
        }
        double trials =
                (double) report.provenance().scenarios() * report.provenance().repetitions();
        List<Bar> rows = new ArrayList<>();
        causes.forEach((cause, arms) -> {
            String group = cause.toString();
            for (Map.Entry<String, Long> arm : arms.entrySet()) {
                Span share = span(0, arm.getValue() / trials);
                rows.add(new Bar(
                        group, arm.getKey(), Text.count(arm.getValue(), "trial"), "worse", share, null, null, null));
                group = "";
            }
        });
        return bars("Failures by cause, as a share of each arm's trials.", rows.stream(), SHARES, null);
    }

    private static Bars bars(String caption, Stream<Bar> rows, List<Tick> ticks, @Nullable String zero) {
        List<Bar> first = rows.limit(MAX_ROWS + 1).toList();
        return first.size() <= MAX_ROWS
                ? new Bars(caption, first, ticks, zero)
                : new Bars(caption + " The first " + MAX_ROWS + " are drawn.", first.subList(0, MAX_ROWS), ticks, zero);
    }

    /** {@code unit} words a value of the horizontal axis, which starts at 0. */
    static Scatter scatter(String heading, String caption, List<Measure> measures, DoubleFunction<String> unit) {
        double most = measures.stream().mapToDouble(Measure::value).max().orElse(0);
        double end = axisEnd(most);
        List<Point> points = new ArrayList<>();
        for (Measure measure : measures) {
            Score score = measure.score();
            points.add(new Point(
                    measure.number(),
                    score.arm(),
                    NumberText.scores(score.scale(), score.lower(), score.upper()) + " at " + measure.shown(),
                    at(measure.value() / end),
                    at(1 - share(score, score.lower())),
                    span(1 - share(score, score.upper()), 1 - share(score, score.lower())),
                    span(
                            1 - share(score, score.interval().high()),
                            1 - share(score, score.interval().low()))));
        }
        List<Tick> side = ticks(measures.stream().map(Measure::score).toList());
        return new Scatter(
                heading,
                caption,
                points,
                List.of(new Tick(at(0), "0"), new Tick(at(0.5), unit.apply(end / 2)), new Tick(at(1), unit.apply(end))),
                side.get(0).label(),
                side.get(2).label(),
                side.get(4).label());
    }

    /** A round figure a little past the largest, whose half is round too. */
    static double axisEnd(double most) {
        double step = Math.pow(10, Math.floor(Math.log10(most))) / 5;
        return most <= 0 ? 1 : 2 * step * Math.ceil(most * 1.1 / (2 * step));
    }

    private static Span span(double from, double to) {
        return new Span(at(from), at(to), at(to - from));
    }

    static String at(double share) {
        return Math.round(10_000 * Math.max(0, Math.min(1, share))) / 100.0 + "%";
    }
}
