package dev.study.interchange.internal.promptfoo;

import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Collects warnings about a translation for the user, each once, with the places where it arose. */
final class TranslationWarnings {
    private static final int MOST_PLACES = 10;

    private final Map<String, Set<String>> places = new LinkedHashMap<>();

    void add(String what, String place) {
        places.computeIfAbsent(what, key -> new LinkedHashSet<>()).add(place);
    }

    /** Names each member that is not among those that were understood. */
    void others(JsonNode mapping, Collection<String> understood, String prefix, String place) {
        mapping.propertyNames().stream()
                .filter(key -> !understood.contains(key))
                .forEach(key -> add(prefix + key, place));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        places.forEach((what, all) -> lines.add(Text.line(what + " ("
                + all.stream().limit(MOST_PLACES).collect(Collectors.joining(", "))
                + (all.size() > MOST_PLACES ? " and " + (all.size() - MOST_PLACES) + " more" : "") + ")")));
        return lines;
    }
}
