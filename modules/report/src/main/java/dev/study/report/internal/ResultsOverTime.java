package dev.study.report.internal;

import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.internal.StoredRubric;
import dev.study.report.Report;
import dev.study.report.Score;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays out a study's results in order: a plot of each arm's score, one of its cost, and a table. */
public record ResultsOverTime(List<Plot> plots, List<Line> legend, List<Row> rows) {
    private static final int COLOURS = 6;

    /** One result, with no more than is drawn. {@code key} is how the viewer names it. */
    public record Run(
            String key,
            String created,
            int scenarios,
            @Nullable String dataset,
            StoredRubric rubric,
            List<Score> scores,
            Map<String, SpendTotal> byArm,
            SpendTotal total) {}

    /** {@code from} and {@code to} are the ends of its interval. */
    record Dot(String x, String y, String from, String to, String key, String title) {}

    record Segment(Dot start, Dot end) {}

    record Line(String arm, int colour, List<Dot> dots, List<Segment> segments) {}

    record Plot(
            String heading,
            String caption,
            String top,
            String middle,
            String bottom,
            List<ChartLayout.Tick> ticks,
            List<Line> lines) {}

    /** {@code previous} is the key of the result before it, or empty. */
    record Row(
            int number, String key, String previous, String created, List<String> scores, String spent, String note) {}

    /** Heights from 0 to 1. */
    private record Reading(double value, double low, double high, String shown) {}

    public static Run run(String key, String created, Result result, Grading grading) {
        Report report = Report.of(result, grading);
        return new Run(
                key,
                created,
                report.provenance().scenarios(),
                result.manifest().identity().get("fixtures"),
                new StoredRubric(grading),
                report.scores(),
                report.scores().stream()
                        .collect(Collectors.toMap(
                                Score::arm,
                                score -> SpendTotal.of(report.usage().stream()
                                        .filter(row -> row.arm().equals(score.arm()))
                                        .toList()))),
                SpendTotal.of(report.usage()));
    }

    /** {@code runs} are the oldest first. */
    public static ResultsOverTime of(List<Run> runs) {
        List<Score> all = runs.stream().flatMap(run -> run.scores().stream()).toList();
        List<Line> scores = lines(runs, ResultsOverTime::score);
        List<ChartLayout.Tick> side = ChartLayout.ticks(all);
        List<Plot> plots = new ArrayList<>(List.of(new Plot(
                "Score",
                "Unknowns count as misses. The upright line is the interval.",
                side.get(4).label(),
                side.get(2).label(),
                side.get(0).label(),
                ticks(runs),
                scores)));
        cost(runs).ifPresent(plots::add);
        return new ResultsOverTime(
                plots,
                scores,
                IntStream.range(0, runs.size())
                        .mapToObj(fromLast -> row(runs, runs.size() - 1 - fromLast))
                        .toList());
    }

    private static Optional<Reading> score(Run run, Score score) {
        return score.total() == 0
                ? Optional.empty()
                : Optional.of(new Reading(
                        ChartLayout.share(score, score.lower()),
                        ChartLayout.share(score, score.interval().low()),
                        ChartLayout.share(score, score.interval().high()),
                        NumberText.scores(score.scale(), score.lower(), score.upper())));
    }

    /** In money if every call had a price and some cost anything, else in tokens. */
    private static Optional<Plot> cost(List<Run> runs) {
        List<SpendTotal> known = runs.stream()
                .flatMap(run -> run.byArm().values().stream())
                .filter(spent -> !spent.unmetered())
                .toList();
        boolean money = known.stream().allMatch(SpendTotal::priced)
                && known.stream().anyMatch(spent -> spent.usd().signum() > 0);
        DoubleFunction<String> unit =
                value -> money ? NumberText.dollars(BigDecimal.valueOf(value)) : NumberText.count(Math.round(value));
        double most =
                known.stream().mapToDouble(spent -> amount(spent, money)).max().orElse(0);
        if (most == 0) {
            return Optional.empty();
        }
        double top = ChartLayout.axisEnd(most);
        List<Line> lines = lines(
                runs,
                (run, score) -> Optional.ofNullable(run.byArm().get(score.arm()))
                        .filter(spent -> !spent.unmetered())
                        .map(spent -> amount(spent, money))
                        .map(value -> new Reading(value / top, value / top, value / top, unit.apply(value))));
        return Optional.of(new Plot(
                money ? "Cost" : "Cost, in tokens",
                "All that was spent on each arm, with its judges. An unmetered arm is not drawn.",
                unit.apply(top),
                unit.apply(top / 2),
                "0",
                ticks(runs),
                lines));
    }

    private static double amount(SpendTotal spent, boolean money) {
        return money ? spent.usd().doubleValue() : (double) spent.tokens();
    }

    private static List<Line> lines(List<Run> runs, BiFunction<Run, Score, Optional<Reading>> read) {
        List<String> arms = runs.stream()
                .flatMap(run -> run.scores().stream())
                .map(Score::arm)
                .distinct()
                .toList();
        List<Line> lines = new ArrayList<>();
        for (String arm : arms) {
            // Arms stand a little apart, so that none hides another.
            double aside = 0.2 * ((lines.size() + 0.5) / arms.size() - 0.5);
            List<Dot> dots = new ArrayList<>();
            for (int index = 0; index < runs.size(); index++) {
                Run run = runs.get(index);
                String x = x(index + aside, runs);
                run.scores().stream()
                        .filter(score -> score.arm().equals(arm))
                        .flatMap(score -> read.apply(run, score).stream())
                        .forEach(reading -> dots.add(new Dot(
                                x,
                                ChartLayout.at(1 - reading.value()),
                                ChartLayout.at(1 - reading.low()),
                                ChartLayout.at(1 - reading.high()),
                                run.key(),
                                arm + ": " + reading.shown() + ", " + run.created())));
            }
            List<Segment> segments = IntStream.range(1, dots.size())
                    .mapToObj(end -> new Segment(dots.get(end - 1), dots.get(end)))
                    .toList();
            lines.add(new Line(arm, lines.size() % COLOURS, dots, segments));
        }
        return lines;
    }

    private static String x(double index, List<Run> runs) {
        return ChartLayout.at((index + 0.5) / runs.size());
    }

    private static List<ChartLayout.Tick> ticks(List<Run> runs) {
        return IntStream.range(0, runs.size())
                .filter(index -> index % (1 + runs.size() / 11) == 0)
                .mapToObj(index -> new ChartLayout.Tick(x(index, runs), "#" + (index + 1)))
                .toList();
    }

    private static Row row(List<Run> runs, int index) {
        Run run = runs.get(index);
        Run previous = runs.get(Math.max(0, index - 1));
        return new Row(
                index + 1,
                run.key(),
                index == 0 ? "" : previous.key(),
                run.created(),
                run.scores().stream()
                        .map(score ->
                                score.arm() + " " + NumberText.scores(score.scale(), score.lower(), score.upper()))
                        .toList(),
                run.total().money(),
                Text.count(run.scenarios(), "scenario")
                        + (Objects.equals(run.dataset(), previous.dataset()) ? "" : "; the dataset changed")
                        + (run.rubric().judgesLike(previous.rubric()) ? "" : "; the rubric changed"));
    }
}
