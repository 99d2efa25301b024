package dev.study.cli.viewer;

import static java.util.Objects.requireNonNull;

import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.ScenarioInputs;
import dev.study.grading.Gate;
import dev.study.report.Changes;
import dev.study.report.Changes.Direction;
import dev.study.report.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What changed between two results, as a grid with a row for each arm's scenario. Regressions come first. */
final class ChangesGrid extends Grid {
    /** An arm's trials of one scenario in each result, and the way that each criterion went which changed. */
    private record Change(List<TrialId> was, List<TrialId> is, Map<String, Direction> ways) {}

    private final ScenarioGrid before;
    private final ScenarioGrid after;
    private final VerdictIndex earlier;
    private final VerdictIndex later;
    private final Changes changes;
    private final List<Change> rows = new ArrayList<>();

    ChangesGrid(ScenarioGrid before, ScenarioGrid after, Changes changes) {
        this.before = before;
        this.after = after;
        this.earlier = requireNonNull(before.verdicts());
        this.later = requireNonNull(after.verdicts());
        this.changes = changes;
        Map<List<String>, Map<String, Direction>> flips = new HashMap<>();
        changes.flips()
                .forEach(flip -> flips.computeIfAbsent(
                                List.of(flip.arm(), flip.scenario()), key -> new LinkedHashMap<>())
                        .put(flip.criterion(), flip.direction()));
        Map<String, Integer> ordinals = new HashMap<>();
        IntStream.rangeClosed(1, before.size())
                .forEach(ordinal -> ordinals.put(before.first(ordinal).id(), ordinal));
        for (int ordinal = 1; ordinal <= after.size(); ordinal++) {
            Scenario scenario = after.first(ordinal);
            Integer partner = ordinals.get(scenario.id());
            if (partner != null && ScenarioInputs.of(before.first(partner)).equals(ScenarioInputs.of(scenario))) {
                for (Comparison pair : changes.comparisons()) {
                    String was = pair.baseline().substring(Gate.BASELINE.length());
                    add(
                            before.repetitionsOf(partner, before.arms().indexOf(was) + 1),
                            after.repetitionsOf(ordinal, after.arms().indexOf(pair.arm()) + 1),
                            flips.getOrDefault(List.of(pair.arm(), scenario.id()), Map.of()));
                }
            }
        }
        rows.sort(Comparator.comparing(change -> Collections.min(change.ways().values())));
    }

    /** A measure has no verdict to flip, so its scores are compared here. */
    private void add(List<TrialId> was, List<TrialId> is, Map<String, Direction> flipped) {
        Map<String, Direction> ways = new LinkedHashMap<>(flipped);
        for (String measure : later.measures()) {
            Stream.of(Direction.REGRESSED, Direction.IMPROVED)
                    .filter(way -> went(way, was, is, measure))
                    .forEach(way -> ways.put(measure, way));
        }
        if (!ways.isEmpty()) {
            rows.add(new Change(was, is, ways));
        }
    }

    private boolean went(Direction way, List<TrialId> was, List<TrialId> is, String criterion) {
        VerdictTally from = earlier.tally(was, criterion);
        VerdictTally to = later.tally(is, criterion);
        return switch (way) {
            case REGRESSED -> to.behind(from);
            case IMPROVED -> from.behind(to);
            case UNKNOWN -> !from.counts().equals(to.counts());
        };
    }

    Changes changes() {
        return changes;
    }

    Shape shape() {
        List<String> criteria =
                later.criteria().stream().filter(earlier.criteria()::contains).toList();
        return new Shape(
                "changes",
                List.of("before", "after"),
                criteria,
                List.of(),
                after.fields().names(),
                repetitions(),
                false,
                PAGE);
    }

    private int repetitions() {
        return Math.max(
                before.repetitionsOf(1, 1).size(), after.repetitionsOf(1, 1).size());
    }

    /** The result with fewer repetitions shows them in turn. */
    private static TrialId nth(List<TrialId> trials, int repetition) {
        return trials.get((repetition - 1) % trials.size());
    }

    private Change change(int ordinal) {
        if (ordinal > rows.size()) {
            throw StudyException.config("there is no such change");
        }
        return rows.get(ordinal - 1);
    }

    @Override
    int size() {
        return rows.size();
    }

    @Override
    boolean passes(int ordinal, GridFilter filter) {
        Change change = change(ordinal);
        return ways(change, filter.criterion())
                        .anyMatch(way -> filter.tag().isEmpty()
                                || filter.tag().equals(way.getValue().toString()))
                && (after.holds(change.is().get(0).scenario(), filter)
                        || before.holds(change.was().get(0).scenario(), filter));
    }

    private static Stream<Map.Entry<String, Direction>> ways(Change change, String criterion) {
        return change.ways().entrySet().stream()
                .filter(way -> criterion.equals(WHOLE_SCORE) || criterion.equals(way.getKey()));
    }

    @Override
    Row row(int ordinal) {
        Change change = change(ordinal);
        View whole = view(change, WHOLE_SCORE);
        Map<String, View> views = new LinkedHashMap<>(Map.of(WHOLE_SCORE, whole));
        change.ways().keySet().forEach(criterion -> views.put(criterion, view(change, criterion)));
        int repetition = whole.tags()
                .getOrDefault(Collections.min(change.ways().values()).toString(), 1);
        TrialId is = nth(change.is(), repetition);
        List<String> ways = change.ways().entrySet().stream()
                .map(way -> way.getKey()
                        + (way.getValue() == Direction.UNKNOWN ? " went to or from " : " ")
                        + way.getValue())
                .toList();
        return ScenarioGrid.row(
                ordinal,
                after.first(is.scenario()),
                after.arms().get(is.arm() - 1) + ": " + String.join(", ", ways),
                List.of(before.excerpt(nth(change.was(), repetition)), after.excerpt(is)),
                views,
                Map.of());
    }

    private View view(Change change, String criterion) {
        Map<String, Integer> tags = new LinkedHashMap<>();
        List<Integer> differing = new ArrayList<>();
        ways(change, criterion).forEach(way -> {
            List<Integer> showing = IntStream.rangeClosed(1, repetitions())
                    .filter(each -> went(
                            way.getValue(),
                            List.of(nth(change.was(), each)),
                            List.of(nth(change.is(), each)),
                            way.getKey()))
                    .boxed()
                    .toList();
            differing.addAll(showing);
            tags.putIfAbsent(way.getValue().toString(), showing.isEmpty() ? 1 : showing.get(0));
        });
        return new View(
                tags, differing, List.of(before.cell(change.was(), criterion), after.cell(change.is(), criterion)));
    }

    @Override
    ScenarioDetail detail(int ordinal, int repetition, int longest) {
        Change change = change(ordinal);
        return ScenarioDetail.of(
                        repetition,
                        List.of(
                                side("before", before, nth(change.was(), repetition)),
                                side("after", after, nth(change.is(), repetition))),
                        longest)
                .withDifferences();
    }

    private static ScenarioDetail.Side side(String when, ScenarioGrid grid, TrialId trial) {
        return new ScenarioDetail.Side(grid, trial, when + ": " + grid.arms().get(trial.arm() - 1));
    }
}
