package dev.study.report;

import dev.study.grading.Gate;
import dev.study.grading.Scoring;
import dev.study.grading.internal.StoredRubric;
import dev.study.report.internal.stats.ScoreBounds;
import dev.study.report.internal.stats.WeightedSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two graded results, paired by scenario and criterion. */
final class PairedResults {
    /** One criterion on one scenario, by the later result's ordinal, in an arm of each. */
    record Cell(int scenario, String criterion, GradedResult.Sum before, GradedResult.Sum after) {
        private Cell and(Cell other) {
            return new Cell(scenario, criterion, before.and(other.before), after.and(other.after));
        }
    }

    private final GradedResult before;
    private final GradedResult after;
    private final ScenarioIndex.Match match;
    private final ReportingRules rules;
    private final Set<String> measures = new HashSet<>();
    // Read at the first use, since an overlap needs neither.
    private Map<String, List<GradedResult.Mark>> marksBefore = Map.of();
    private Map<String, List<GradedResult.Mark>> marksAfter = Map.of();

    PairedResults(GradedResult before, GradedResult after) {
        this.before = before;
        this.after = after;
        this.rules = ReportingRules.of(after.grading());
        measures.addAll(rules.measures());
        measures.addAll(before.grading().measures());
        this.match = new ScenarioIndex.Match(before.scenarios(), after.scenarios());
    }

    String beforePath() {
        return before.reference().path();
    }

    ScenarioIndex.Match match() {
        return match;
    }

    /** Whether the cell has verdicts in both results, as that of a measure has not. */
    boolean decides(Cell cell) {
        return !measures.contains(cell.criterion());
    }

    Overlap overlap() {
        Set<String> parts = new LinkedHashSet<>(after.manifest().identity().keySet());
        parts.addAll(before.manifest().identity().keySet());
        parts.removeIf(part -> Objects.equals(
                before.manifest().identity().get(part),
                after.manifest().identity().get(part)));
        if (!before.manifest().bounds().equals(after.manifest().bounds())) {
            parts.add("bounds");
        }
        var rubricBefore = new StoredRubric(before.grading());
        var rubricAfter = new StoredRubric(after.grading());
        if (!rubricBefore.judgesLike(rubricAfter)) {
            parts.add("rubric");
        }
        if (!rubricBefore.hasRulesOf(rubricAfter)) {
            parts.add("assertions");
        }
        if (before.grading().scoring() != after.grading().scoring()) {
            parts.add("score");
        }
        Set<String> earlier = Set.copyOf(before.grading().criteria());
        Set<String> later = Set.copyOf(after.grading().criteria());
        int sameId = match.paired + match.changed.size();
        return new Overlap(
                before.reference(),
                after.reference(),
                match.paired,
                match.changed.size(),
                before.scenarios().size() - sameId,
                after.scenarios().size() - sameId,
                Stream.concat(before.grading().criteria().stream(), after.grading().criteria().stream())
                        .filter(id -> earlier.contains(id) != later.contains(id))
                        .toList(),
                List.copyOf(parts));
    }

    /** Whether an earlier arm stopped before a scenario that the two results share. */
    boolean stoppedShort(String arm) {
        int last = before.lastStage(arm);
        return Arrays.stream(match.partners)
                .anyMatch(partner -> partner > 0 && before.stages().stageOf(partner) > last);
    }

    List<Cell> cells(String armBefore, String armAfter) {
        if (marksAfter.isEmpty()) {
            marksBefore = before.marks();
            marksAfter = after.marks();
        }
        Map<GradedResult.Place, GradedResult.Sum> earlier =
                GradedResult.sums(marksBefore.getOrDefault(armBefore, List.of()));
        List<Cell> cells = new ArrayList<>();
        GradedResult.sums(marksAfter.getOrDefault(armAfter, List.of())).forEach((place, sum) -> {
            GradedResult.Sum partner =
                    earlier.get(new GradedResult.Place(match.partners[place.scenario()], place.criterion()));
            if (partner != null) {
                cells.add(new Cell(place.scenario(), place.criterion(), partner, sum));
            }
        });
        return cells;
    }

    /**
     * The two arms on the whole score or on one criterion; empty when no cell has it. Units and weights are the later
     * result's, so the two may differ in their repetitions. An earlier arm that stopped short makes {@code level} that of its look.
     */
    Optional<ComparableArms> comparableArms(
            List<Cell> all, String armBefore, String nameAfter, @Nullable String named, double level, boolean atLook) {
        String nameBefore = Gate.BASELINE + armBefore;
        boolean stoppedShort = stoppedShort(armBefore);
        double strictest = stoppedShort ? Math.min(level, before.level(armBefore)) : level;
        String criterion = named == null ? rules.headline() : named;
        Collection<Cell> cells = criterion == null
                ? counted(all.stream().filter(this::decides).toList())
                : all.stream()
                        .filter(cell -> cell.criterion().equals(criterion))
                        .toList();
        if (cells.isEmpty()) {
            return Optional.empty();
        }
        Collection<List<Cell>> units = cells.stream()
                .collect(Collectors.groupingBy(this::unit, LinkedHashMap::new, Collectors.toList()))
                .values();
        ToDoubleFunction<GradedResult.Sum> earned = sum -> criterion == null ? sum.achieved() : sum.earned;
        boolean rescaled = criterion != null
                && !atLook
                && !stoppedShort
                && rules.rescalesMeans()
                && cells.stream().anyMatch(cell -> cell.before().scored || cell.after().scored);
        return Optional.of(new ComparableArms(
                List.of(
                        new ComparableArms.ScoredArm(
                                nameBefore, scoreBounds(units, Cell::before, earned, rescaled, strictest), null),
                        new ComparableArms.ScoredArm(
                                nameAfter, scoreBounds(units, Cell::after, earned, rescaled, strictest), null)),
                (int) cells.stream().mapToInt(Cell::scenario).distinct().count(),
                rules.scale(criterion)));
    }

    /** The cells that count as one, joined. Both results are counted by the later one's rule and goals. */
    private Collection<Cell> counted(List<Cell> cells) {
        Scoring scoring = after.grading().scoring();
        Map<List<Object>, Cell> counted = new LinkedHashMap<>();
        for (Cell cell : cells) {
            counted.merge(
                    List.of(cell.scenario(), scoring.countedAs(cell.criterion(), cell.after().goal)), cell, Cell::and);
        }
        return counted.values();
    }

    private Object unit(Cell cell) {
        String cluster = after.scenarios().get(cell.scenario()).cluster();
        return cluster != null ? cluster : cell.scenario();
    }

    private static ScoreBounds scoreBounds(
            Collection<List<Cell>> units,
            Function<Cell, GradedResult.Sum> side,
            ToDoubleFunction<GradedResult.Sum> earned,
            boolean rescaled,
            double level) {
        Function<ToDoubleFunction<GradedResult.Sum>, double[]> byUnit = value -> units.stream()
                .mapToDouble(unit -> unit.stream()
                        .mapToDouble(cell -> value.applyAsDouble(side.apply(cell))
                                * cell.after().total()
                                / side.apply(cell).total())
                        .sum())
                .toArray();
        double[] weights = byUnit.apply(GradedResult.Sum::total);
        return new ScoreBounds(
                new WeightedSample(weights, byUnit.apply(earned)),
                new WeightedSample(weights, byUnit.apply(sum -> earned.applyAsDouble(sum) + sum.unknown())),
                rescaled,
                level);
    }
}
