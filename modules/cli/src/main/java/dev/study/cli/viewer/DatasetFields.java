package dev.study.cli.viewer;

import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The columns of a result's dataset, to filter by and to show beside a scenario. */
final class DatasetFields {
    private static final int SAMPLED_ROWS = 100;
    private static final int LONGEST_VALUE = 500;
    private static final int MOST_ITEMS = 50;

    private final Set<String> names;

    /** Names come from evenly spaced rows. {@code sliced} are the rubric's, which may lie inside a column. */
    DatasetFields(Result result, List<String> sliced) {
        names = new LinkedHashSet<>(sliced);
        int scenarios = result.manifest().definition().scenarios();
        for (int scenario = 1; scenario <= scenarios; scenario += Math.max(1, scenarios / SAMPLED_ROWS)) {
            names.addAll(result.scenario(new TrialId(1, scenario, 1)).row().propertyNames());
        }
    }

    List<String> names() {
        return List.copyOf(names);
    }

    /** The start of each value. */
    Map<String, List<String>> of(Scenario scenario) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (String name : names) {
            fields.put(
                    name,
                    values(scenario, name).stream()
                            .limit(MOST_ITEMS)
                            .map(value -> Text.shorten(value, LONGEST_VALUE))
                            .toList());
        }
        fields.values().removeIf(List::isEmpty);
        return fields;
    }

    /** A list gives each of its items, as it does to a report's slices. */
    static List<String> values(Scenario scenario, String name) {
        JsonNode cell = RowFields.find(scenario.row(), name);
        return (cell.isArray() ? cell.valueStream() : Stream.of(cell))
                .filter(value -> !value.isMissingNode() && !value.isNull())
                .map(Json::text)
                .toList();
    }
}
