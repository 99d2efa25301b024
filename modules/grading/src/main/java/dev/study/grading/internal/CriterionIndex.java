package dev.study.grading.internal;

import dev.study.core.Scenario;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the criteria that apply to a scenario. Making it notes the criteria whose ids clash. */
final class CriterionIndex {
    private final List<Criterion> criteria;

    /** Positions in {@code criteria}: of those for every scenario, and of those for one, by its id. */
    private final List<Integer> general = new ArrayList<>();

    private final Map<String, List<Integer>> particular = new LinkedHashMap<>();

    CriterionIndex(List<Criterion> criteria) {
        this.criteria = criteria;
        Map<String, Criterion> firstById = new HashMap<>();
        Map<List<@Nullable String>, Criterion> byIdAndScenario = new HashMap<>();
        for (int i = 0; i < criteria.size(); i++) {
            Criterion criterion = criteria.get(i);
            String scenario = criterion.scenario();
            (scenario == null ? general : particular.computeIfAbsent(scenario, id -> new ArrayList<>())).add(i);
            Criterion first = firstById.putIfAbsent(criterion.id(), criterion);
            Criterion twin = byIdAndScenario.putIfAbsent(Arrays.asList(criterion.id(), scenario), criterion);
            Criterion clash = first != null && (scenario == null || first.scenario() == null) ? first : twin;
            if (first != null
                    && (first.rule().measure() != criterion.rule().measure()
                            || !first.rule().range().equals(criterion.rule().range()))) {
                criterion
                        .source()
                        .problem(
                                "the criteria named " + Text.quote(criterion.id()) + " are not scored alike",
                                "give them one scale, and a threshold to all or to none");
            }
            if (clash != null && !criterion.id().isEmpty()) {
                criterion
                        .source()
                        .get("id")
                        .problem(
                                "duplicate criterion id " + Text.quote(criterion.id()),
                                "rename this one or the one on line "
                                        + clash.source().line());
            }
        }
    }

    /** Whether some criterion is for this scenario alone. */
    boolean names(String scenario) {
        return particular.containsKey(scenario);
    }

    /** The largest sum of {@code count} over the criteria of one scenario. */
    long mostForOneScenario(ToLongFunction<Criterion> count) {
        ToLongFunction<List<Integer>> sum = positions ->
                positions.stream().map(criteria::get).mapToLong(count).sum();
        return sum.applyAsLong(general)
                + particular.values().stream().mapToLong(sum).max().orElse(0);
    }

    /** In the order of their declaration. */
    List<Criterion> of(Scenario scenario) {
        return Stream.concat(general.stream(), particular.getOrDefault(scenario.id(), List.of()).stream())
                .sorted()
                .map(criteria::get)
                .toList();
    }
}
