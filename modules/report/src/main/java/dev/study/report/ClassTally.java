package dev.study.report;

import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Counts, for one criterion and each arm, which class was given for which. */
final class ClassTally {
    private final List<String> arms;

    /** By arm, right class and given class. */
    private final List<Map<String, Map<String, Long>>> counts = new ArrayList<>();

    ClassTally(List<String> arms) {
        this.arms = arms;
        arms.forEach(arm -> counts.add(new TreeMap<>()));
    }

    void add(Judgment judgment, Judgment.Classes classes) {
        String given = classes.given() == null ? Classification.OTHER : classes.given();
        counts.get(judgment.trial().arm() - 1)
                .computeIfAbsent(classes.expected(), name -> new HashMap<>())
                .merge(judgment.verdict() == Verdict.UNKNOWN ? Classification.UNKNOWN : given, 1L, Long::sum);
    }

    List<Classification> byArm() {
        return IntStream.range(0, arms.size())
                .mapToObj(arm -> of(arms.get(arm), counts.get(arm)))
                .toList();
    }

    private static Classification of(String arm, Map<String, Map<String, Long>> seen) {
        Map<String, Map<String, Long>> confusion = new TreeMap<>();
        Map<String, Long> timesGiven = new HashMap<>();
        seen.forEach((expected, row) -> row.forEach((given, count) -> {
            String name =
                    seen.containsKey(given) || given.equals(Classification.UNKNOWN) ? given : Classification.OTHER;
            confusion.computeIfAbsent(expected, key -> new TreeMap<>()).merge(name, count, Long::sum);
            timesGiven.merge(name, count, Long::sum);
        }));
        List<Classification.OfClass> byClass = new ArrayList<>();
        confusion.forEach((name, row) -> {
            double right = row.getOrDefault(name, 0L);
            long support = row.values().stream().mapToLong(Long::longValue).sum();
            long given = timesGiven.getOrDefault(name, 0L);
            byClass.add(new Classification.OfClass(
                    name, support, right / Math.max(1, given), right / support, 2 * right / (support + given)));
        });
        double macroF1 = byClass.stream()
                .mapToDouble(Classification.OfClass::f1)
                .average()
                .orElse(0);
        return new Classification(arm, macroF1, List.copyOf(byClass), confusion);
    }
}
