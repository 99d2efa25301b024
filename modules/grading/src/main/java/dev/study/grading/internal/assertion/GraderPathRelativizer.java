package dev.study.grading.internal.assertion;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Makes the paths in a grader's output relative to the study's folder. Absolute ones would give each copy of the study
 * another grading id.
 */
final class GraderPathRelativizer {
    /** The longest first, since one may start with another. */
    private final Map<String, String> prefixes =
            new TreeMap<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** {@code files} are the grader's, relative to {@code folder}. The folders that they climb to are taken out too. */
    GraderPathRelativizer(Path folder, Collection<String> files) {
        Path place = folder.toAbsolutePath().normalize();
        for (String climb = ""; place.getParent() != null && reaches(files, climb); climb += "../") {
            add(place, climb);
            try {
                // Interpreters follow links, and a store is often reached through one.
                add(place.toRealPath(), climb);
            } catch (IOException gone) {
                // Then no grader runs from there.
            }
            place = place.getParent();
        }
    }

    private static boolean reaches(Collection<String> files, String climb) {
        return climb.isEmpty() || files.stream().anyMatch(file -> file.startsWith(climb));
    }

    private void add(Path place, String climb) {
        prefixes.putIfAbsent(place + "/", climb);
        prefixes.putIfAbsent(place.toUri().toString(), climb);
    }

    String in(String text) {
        String relative = text;
        for (Map.Entry<String, String> prefix : prefixes.entrySet()) {
            if (relative.contains(prefix.getKey())) {
                relative = relative.replaceAll("(?<![\\w.-])" + Pattern.quote(prefix.getKey()), prefix.getValue());
            }
        }
        return relative;
    }
}
