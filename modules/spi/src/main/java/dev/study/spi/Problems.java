package dev.study.spi;

import dev.study.spi.internal.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Collects every mistake in a study, so that the user sees them all at once and before anything is spent. */
public final class Problems {
    private static final int MOST_SHOWN = 100;

    private record Problem(String file, int line, String what, String fix) {}

    private final Map<Object, Problem> found = new LinkedHashMap<>();
    private final Map<Object, Integer> repeats = new HashMap<>();
    private String rowNote = "";

    public void add(String file, int line, String what, String fix) {
        var problem = new Problem(file, line, what, fix);
        found.putIfAbsent(problem, problem);
    }

    /** A mistake that many rows may share. The first with each {@code kind} is shown, with a count of the rest. */
    public void addOnce(Object kind, String file, int line, String what, String fix) {
        if (found.putIfAbsent(kind, new Problem(file, line, what, fix + rowNote)) != null) {
            repeats.merge(kind, 1, Integer::sum);
        }
    }

    /** Runs the checks of one row of a dataset. What they {@linkplain #addOnce add once} also says where that row is. */
    public void inRow(String file, int line, Runnable checks) {
        rowNote = "\n  row: " + file + ":" + line;
        try {
            checks.run();
        } finally {
            rowNote = "";
        }
    }

    boolean has(Object kind) {
        return found.containsKey(kind);
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    /** Throws what {@code refusal} makes of the list of mistakes, if there is any. */
    public void throwIfAny(Function<String, RuntimeException> refusal) {
        if (!found.isEmpty()) {
            throw refusal.apply(describe());
        }
    }

    /** Lists every mistake so far, file by file and line by line. */
    public String describe() {
        List<String> files =
                found.values().stream().map(Problem::file).distinct().toList();
        String listed = found.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparing((Problem problem) -> files.indexOf(problem.file()))
                                .thenComparing(Problem::line)))
                .limit(MOST_SHOWN)
                .map(entry -> render(entry.getValue(), repeats.getOrDefault(entry.getKey(), 0)))
                .collect(Collectors.joining("\n"));
        String rest = found.size() > MOST_SHOWN ? "\nand " + Text.count(found.size() - MOST_SHOWN, "more problem") : "";
        return found.size() == 1 ? listed : found.size() + " problems\n" + listed + rest;
    }

    private static String render(Problem problem, int repeats) {
        String more = repeats == 0 ? "" : " (and " + Text.count(repeats, "more row") + ")";
        return "%s:%d: %s%s\n  fix: %s".formatted(problem.file(), problem.line(), problem.what(), more, problem.fix());
    }
}
