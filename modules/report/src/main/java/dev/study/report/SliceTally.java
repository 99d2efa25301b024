package dev.study.report;

import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sums the whole score for each value of some columns. A row that holds a list is in the slice of each item. */
final class SliceTally {
    private record Group(String column, String value, ScoreMatrix matrix) {}

    private final Supplier<ScoreMatrix> matrices;

    /** By column, and then by value in lower case. */
    private final Map<String, Map<String, Group>> groups = new LinkedHashMap<>();

    private final Map<Integer, List<Group>> ofScenario = new HashMap<>();

    SliceTally(Supplier<ScoreMatrix> matrices) {
        this.matrices = matrices;
    }

    void place(int scenario, String column, JsonNode row) {
        JsonNode cell = RowFields.find(row, column);
        Map<String, Group> ofColumn = groups.computeIfAbsent(column, name -> new LinkedHashMap<>());
        List<Group> own = (cell.isArray() && !cell.isEmpty() ? cell.valueStream() : Stream.of(cell))
                .map(SliceTally::text)
                .map(value -> ofColumn.computeIfAbsent(
                        value.toLowerCase(Locale.ROOT), key -> new Group(column, value, matrices.get())))
                .distinct()
                .toList();
        ofScenario.computeIfAbsent(scenario, ordinal -> new ArrayList<>(1)).addAll(own);
    }

    private static String text(JsonNode value) {
        boolean none = value.isMissingNode() || value.isNull() || (value.isContainer() && value.isEmpty());
        return none ? "" : Json.text(value).strip();
    }

    void add(ScoredOutcome mark, boolean unfinished) {
        ofScenario
                .getOrDefault(mark.trial().scenario(), List.of())
                .forEach(group -> group.matrix().add(mark, unfinished));
    }

    List<Slice> slices(StagedArms staged, @Nullable String reuseCommand) {
        List<Group> scored = groups.values().stream()
                .flatMap(ofColumn -> ofColumn.values().stream())
                .filter(group -> group.matrix().scenarios() > 0)
                .toList();
        List<List<Comparison>> comparisons =
                staged.comparisons(scored.stream().map(Group::matrix).toList(), reuseCommand);
        return IntStream.range(0, scored.size())
                .mapToObj(i -> {
                    Group group = scored.get(i);
                    return new Slice(
                            group.column(),
                            group.value(),
                            group.matrix().scenarios(),
                            staged.scores(group.matrix()),
                            comparisons.get(i));
                })
                .toList();
    }
}
