package dev.study.report;

import dev.study.core.result.Stages;
import dev.study.grading.Scale;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.ArmDifference;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scored outcomes, summed by scenario and arm. It holds a row only for the scenarios that have one of them. */
final class ScoreMatrix {
    private final List<Column> columns;
    private final IntUnaryOperator unitOf;
    private final @Nullable Scale scale;
    private final Scale range;
    private final boolean rescalesMeans;
    private final Stages stages;
    private boolean everyPair;
    private double level = ArmDifference.LEVEL;
    private boolean scored;
    private int rows;

    /** Ascending, which is how they arrive, so that a new row goes at the end. */
    private int[] scenarios = new int[1];

    /** Every arm that ran a scenario has the same outcomes there, so the count of one serves for all. */
    private double[] sizes = new double[1];

    private int[] sizedBy = new int[1];

    private static final class Counts {
        long total;
        long achieved;
        long unsuccessful;
        long unknown;
        long critical;

        void add(Counts other) {
            total += other.total;
            achieved += other.achieved;
            unsuccessful += other.unsuccessful;
            unknown += other.unknown;
            critical += other.critical;
        }
    }

    private static final class Column {
        final String arm;
        double[] low = new double[1];
        double[] high = new double[1];
        /** By stage. */
        final SortedMap<Integer, Counts> counts = new TreeMap<>();

        boolean reuseHelps;

        Column(String arm) {
            this.arm = arm;
        }

        Counts in(int stage) {
            return counts.computeIfAbsent(stage, unused -> new Counts());
        }

        void add(Column other) {
            Arrays.setAll(low, row -> low[row] + other.low[row]);
            Arrays.setAll(high, row -> high[row] + other.high[row]);
            other.counts.forEach((stage, more) -> in(stage).add(more));
            reuseHelps |= other.reuseHelps;
        }
    }

    /** {@code unitOf} gives the same number to scenarios that are not independent of each other. */
    ScoreMatrix(
            List<String> arms, IntUnaryOperator unitOf, @Nullable Scale scale, boolean rescalesMeans, Stages stages) {
        this.stages = stages;
        this.scale = scale;
        this.range = scale == null ? Scale.UNIT : scale;
        this.rescalesMeans = rescalesMeans;
        this.scored = scale != null;
        this.columns = arms.stream().map(Column::new).toList();
        this.unitOf = unitOf;
    }

    ScoreMatrix testingEveryPair(boolean every) {
        everyPair = every;
        return this;
    }

    /** An unknown mark counts as anything on the scale. The sums are kept from 0 to 1. */
    void add(ScoredOutcome mark, boolean unfinished) {
        int row = row(mark.trial().scenario());
        if (sizes[row] == 0) {
            sizedBy[row] = mark.trial().arm();
        }
        if (mark.trial().arm() == sizedBy[row]) {
            sizes[row]++;
        }
        Column column = columns.get(mark.trial().arm() - 1);
        Counts counts = column.in(stages.stageOf(mark.trial().scenario()));
        counts.total++;
        scored |= mark.score() != null;
        counts.critical += mark.criticalMisses();
        if (mark.verdict() == Verdict.UNKNOWN) {
            counts.unknown++;
            column.reuseHelps |= unfinished;
            column.high[row]++;
            return;
        }
        column.low[row] += mark.share(range);
        column.high[row] += mark.share(range);
        if (mark.verdict() == Verdict.ACHIEVED) {
            counts.achieved++;
        } else if (mark.verdict() == Verdict.UNSUCCESSFUL) {
            counts.unsuccessful++;
        }
    }

    private int row(int scenario) {
        // Through the first repetition, it is the last row or a new one.
        int from = rows > 0 && scenario >= scenarios[rows - 1] ? rows - 1 : 0;
        int found = Arrays.binarySearch(scenarios, from, rows, scenario);
        if (found >= 0) {
            return found;
        }
        if (-found - 1 != rows) {
            throw new IllegalArgumentException("judgments must come in the order of the schedule");
        }
        if (rows == scenarios.length) {
            scenarios = Arrays.copyOf(scenarios, 2 * rows);
            sizes = Arrays.copyOf(sizes, 2 * rows);
            sizedBy = Arrays.copyOf(sizedBy, 2 * rows);
            for (Column column : columns) {
                column.low = Arrays.copyOf(column.low, 2 * rows);
                column.high = Arrays.copyOf(column.high, 2 * rows);
            }
        }
        scenarios[rows] = scenario;
        return rows++;
    }

    /** The same scenarios, with a column for each pool of arms. Every pool must hold as many arms. */
    ScoreMatrix pooled(Map<String, List<Integer>> pools) {
        var pooled = new ScoreMatrix(List.copyOf(pools.keySet()), unitOf, scale, rescalesMeans, stages);
        List<List<Integer>> members = List.copyOf(pools.values());
        pooled.scored = scored;
        pooled.level = level;
        pooled.rows = rows;
        pooled.scenarios = scenarios;
        pooled.sizes =
                Arrays.stream(sizes).map(size -> size * members.get(0).size()).toArray();
        for (int i = 0; i < members.size(); i++) {
            Column pool = pooled.columns.get(i);
            pool.low = new double[sizes.length];
            pool.high = new double[sizes.length];
            members.get(i).forEach(arm -> pool.add(columns.get(arm)));
        }
        return pooled;
    }

    /**
     * The scenarios up to the end of a stage, read at a level. Only the arms that ran so far have true figures there. At a
     * look means are not rescaled, since a few scenarios may lack the rare large loss that the rest hold.
     */
    ScoreMatrix upTo(int stage, double partLevel) {
        if (stages.looks() == 0) {
            return this;
        }
        int[] kept = IntStream.range(0, rows)
                .filter(row -> stages.stageOf(scenarios[row]) <= stage)
                .toArray();
        UnaryOperator<double[]> keep =
                values -> Arrays.stream(kept).mapToDouble(row -> values[row]).toArray();
        var part = new ScoreMatrix(
                columns.stream().map(column -> column.arm).toList(),
                unitOf,
                scale,
                rescalesMeans && stage == stages.looks(),
                stages);
        part.level = partLevel;
        part.everyPair = everyPair;
        part.scored = scored;
        part.rows = kept.length;
        part.scenarios = Arrays.stream(kept).map(row -> scenarios[row]).toArray();
        part.sizes = keep.apply(sizes);
        for (int arm = 0; arm < columns.size(); arm++) {
            Column from = columns.get(arm);
            Column to = part.columns.get(arm);
            to.low = keep.apply(from.low);
            to.high = keep.apply(from.high);
            to.counts.putAll(from.counts.headMap(stage + 1));
            to.reuseHelps = from.reuseHelps;
        }
        return part;
    }

    int scenarios() {
        return rows;
    }

    /** Whether its figures are mean scores, and not shares of verdicts. */
    boolean scored() {
        return scored;
    }

    List<Score> scores() {
        List<ScoreBounds> readings = scoreBounds();
        return IntStream.range(0, columns.size())
                .mapToObj(arm -> score(columns.get(arm), readings.get(arm)))
                .toList();
    }

    private Score score(Column column, ScoreBounds readings) {
        var counts = new Counts();
        column.counts.values().forEach(counts::add);
        long decided = counts.total - counts.unknown;
        boolean looks = stages.looks() > 0;
        return new Score(
                column.arm,
                counts.total,
                counts.achieved,
                counts.unsuccessful,
                counts.unknown,
                counts.critical,
                range.score(readings.low().mean()),
                range.score(readings.high().mean()),
                (double) decided / Math.max(1, counts.total),
                Interval.of(readings.interval(), range::score),
                scale,
                looks ? rows : null,
                looks ? level : null);
    }

    ComparableArms comparableArms(@Nullable String reuseCommand) {
        List<ScoreBounds> readings = scoreBounds();
        return new ComparableArms(
                IntStream.range(0, columns.size())
                        .mapToObj(arm -> new ComparableArms.ScoredArm(
                                columns.get(arm).arm,
                                readings.get(arm),
                                columns.get(arm).reuseHelps ? reuseCommand : null))
                        .toList(),
                rows,
                scale,
                0,
                everyPair);
    }

    /** For a scenario, the position of its unit in the {@link #scoreBounds()}. */
    IntUnaryOperator unitPositions() {
        int[] units = distinct(Arrays.stream(scenarios, 0, rows).map(unitOf).toArray());
        return scenario -> Arrays.binarySearch(units, unitOf.applyAsInt(scenario));
    }

    /** Each arm's sums, with the rows of a unit added together. */
    List<ScoreBounds> scoreBounds() {
        if (rows == 0) {
            // Of scenarios that an arm stopped before, nothing is known.
            var any = new WeightedSample(new double[] {1}, new double[] {1});
            return Collections.nCopies(columns.size(), new ScoreBounds(any.uniform(false), any, false, level));
        }
        int[] unitOfRow = new int[rows];
        boolean independent = true;
        for (int row = 0; row < rows; row++) {
            unitOfRow[row] = row;
            independent &= unitOf.applyAsInt(scenarios[row]) == scenarios[row];
        }
        if (!independent) {
            IntUnaryOperator position = unitPositions();
            Arrays.setAll(unitOfRow, row -> position.applyAsInt(scenarios[row]));
        }
        int units = independent ? rows : Arrays.stream(unitOfRow).max().orElseThrow() + 1;
        UnaryOperator<double[]> byUnit = values -> {
            double[] sums = new double[units];
            for (int row = 0; row < rows; row++) {
                sums[unitOfRow[row]] += values[row];
            }
            return sums;
        };
        double[] weights = byUnit.apply(sizes);
        return columns.stream()
                .map(column -> new ScoreBounds(
                        new WeightedSample(weights, byUnit.apply(column.low)),
                        new WeightedSample(weights, byUnit.apply(column.high)),
                        scored && rescalesMeans,
                        level))
                .toList();
    }

    /** Ascending. A stream's own {@code distinct} would box every one of a million values. */
    private static int[] distinct(int[] values) {
        int[] sorted = Arrays.stream(values).sorted().toArray();
        return IntStream.range(0, sorted.length)
                .filter(i -> i == 0 || sorted[i] != sorted[i - 1])
                .map(i -> sorted[i])
                .toArray();
    }
}
