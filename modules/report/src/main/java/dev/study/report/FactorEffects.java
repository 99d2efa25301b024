package dev.study.report;

import dev.study.core.result.Manifest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pools the arms of a matrix by each key's values, and compares the pools. */
final class FactorEffects {
    private record Key(String matrix, String factor) {}

    private FactorEffects() {}

    static List<Factor> of(
            List<Manifest.Arm> arms, ScoreMatrix whole, StagedArms staged, @Nullable String reuseCommand) {
        // By key, then by the values of the other keys, then by its own value: the arm's position.
        Map<Key, Map<List<Manifest.Level>, Map<String, Integer>>> grid = new LinkedHashMap<>();
        for (int arm = 0; arm < arms.size(); arm++) {
            List<Manifest.Level> levels = arms.get(arm).levels();
            for (Manifest.Level level : levels) {
                grid.computeIfAbsent(new Key(level.matrix(), level.factor()), key -> new LinkedHashMap<>())
                        .computeIfAbsent(
                                levels.stream()
                                        .filter(other -> !other.equals(level))
                                        .toList(),
                                others -> new LinkedHashMap<>())
                        .put(level.value(), arm);
            }
        }
        List<Key> keys = new ArrayList<>();
        List<ScoreMatrix> pooled = new ArrayList<>();
        grid.forEach((key, settings) -> {
            Map<String, List<Integer>> pools = pools(List.copyOf(settings.values()));
            if (pools.size() > 1) {
                keys.add(key);
                // Pools are alike only on the scenarios that all their arms ran.
                int stage = pools.values().stream()
                        .flatMap(List::stream)
                        .mapToInt(staged::lastStage)
                        .min()
                        .orElseThrow();
                pooled.add(whole.upTo(stage, staged.level(stage, 1)).pooled(pools));
            }
        });
        List<List<Comparison>> comparisons = ComparableArms.asOneFamily(pooled.stream()
                .map(matrix -> matrix.comparableArms(reuseCommand))
                .toList());
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Factor(
                        keys.get(i).matrix(),
                        keys.get(i).factor(),
                        pooled.get(i).scores(),
                        comparisons.get(i)))
                .toList();
    }

    /** Only settings at which every value ran count, or another key's effect would pass for this one's. */
    private static Map<String, List<Integer>> pools(List<Map<String, Integer>> settings) {
        long values = settings.stream()
                .flatMap(setting -> setting.keySet().stream())
                .distinct()
                .count();
        Map<String, List<Integer>> pools = new LinkedHashMap<>();
        settings.stream()
                .filter(setting -> setting.size() == values)
                .forEach(setting ->
                        setting.forEach((value, arm) -> pools.computeIfAbsent(value, unused -> new ArrayList<>())
                                .add(arm)));
        return pools;
    }
}
