package dev.study.grading.internal.label;

import dev.study.grading.internal.store.JsonLinesFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The labels of a grading that count: each labeller's last word on each item. */
public final class StandingLabels {
    static final String FILE = "labels.jsonl";

    private final Map<String, Map<List<String>, Label>> byItem = new HashMap<>();

    /** {@code folder} is a grading's, or its draft. */
    public StandingLabels(Path folder) {
        if (Files.exists(folder.resolve(FILE))) {
            JsonLinesFile.read(folder.resolve(FILE), Label.class, this::add);
        }
    }

    /** What is the same for every way in which one person types their name. */
    public static String person(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .strip()
                .replaceAll("\\s+", " ")
                .toLowerCase(Locale.ROOT);
    }

    private static List<String> author(Label label) {
        return List.of(label.method(), label.method().equals(Label.HUMAN) ? person(label.labeler()) : label.labeler());
    }

    private void add(Label label) {
        byItem.computeIfAbsent(label.item(), id -> new LinkedHashMap<>(2))
                .compute(author(label), (author, earlier) -> label.withdraws() ? null : label);
    }

    /** Whether the item was ever labelled, even if no label of it stands. */
    boolean mentions(String item) {
        return byItem.containsKey(item);
    }

    Collection<Label> of(String item) {
        return byItem.getOrDefault(item, Map.of()).values();
    }

    public Stream<Label> all() {
        return byItem.values().stream().flatMap(said -> said.values().stream());
    }

    /** What stands of the same labeller on the same item. */
    public Optional<Label> inPlaceOf(Label label) {
        return Optional.ofNullable(byItem.getOrDefault(label.item(), Map.of()).get(author(label)));
    }

    /** Whether adding the label would change anything. */
    public boolean changedBy(Label label) {
        return inPlaceOf(label).map(standing -> !label.saysAs(standing)).orElse(!label.withdraws());
    }
}
