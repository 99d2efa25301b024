package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which deliveries a campaign assesses, and in which group. */
public final class Inventory {
    public enum Group {
        DEVELOPMENT,
        HOLDOUT,
        /** A holdout, of a lineage that has since led to a change of the evaluator. */
        CONSUMED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param content the same for two deliveries with the same files and the same requirements */
    public record Listed(String id, String lineage, Group group, String content) {}

    private final List<Listed> listed;
    private final Map<String, Listed> byId = new HashMap<>();
    private final Map<String, Listed> firstWithContent = new HashMap<>();
    private final Map<String, String> joinedTo = new HashMap<>();
    private final Set<String> developed = new HashSet<>();

    Inventory(List<Listed> listed) {
        this.listed = List.copyOf(listed);
        for (Listed each : listed) {
            byId.put(each.id(), each);
            Listed first = firstWithContent.putIfAbsent(each.content(), each);
            // Two lineages that share a delivery are one.
            if (first != null && !lineage(first).equals(lineage(each))) {
                joinedTo.put(lineage(each), lineage(first));
            }
        }
        listed.stream().filter(each -> each.group() == Group.DEVELOPMENT).forEach(each -> developed.add(lineage(each)));
    }

    public List<Listed> listed() {
        return listed;
    }

    public Listed get(String id) {
        return requireNonNull(byId.get(id));
    }

    public String lineage(Listed delivery) {
        String lineage = delivery.lineage();
        for (String next = joinedTo.get(lineage); next != null; next = joinedTo.get(lineage)) {
            lineage = next;
        }
        return lineage;
    }

    public Optional<String> duplicateOf(Listed delivery) {
        return Optional.of(
                        requireNonNull(firstWithContent.get(delivery.content())).id())
                .filter(first -> !first.equals(delivery.id()));
    }

    /** A lineage of which any delivery is open to development is held out no longer. */
    public Group group(Listed delivery, Books books) {
        String lineage = lineage(delivery);
        if (developed.contains(lineage)) {
            return Group.DEVELOPMENT;
        }
        return books.consumed().stream().anyMatch(id -> lineage(get(id)).equals(lineage))
                ? Group.CONSUMED
                : Group.HOLDOUT;
    }

    /** The ids of what is assessed, in order. The holdouts come last. */
    List<String> order(Books books, boolean withHoldouts) {
        return listed.stream()
                .filter(each -> duplicateOf(each).isEmpty())
                .filter(each -> withHoldouts || group(each, books) != Group.HOLDOUT)
                .sorted(Comparator.comparing(each -> group(each, books) == Group.HOLDOUT))
                .map(Listed::id)
                .toList();
    }

    /** The identity that the first holdout was run on. Marking one consumed lifts it. */
    public Optional<String> frozen(Books books) {
        return books.runsSinceChange().stream()
                .filter(run -> group(get(run.item()), books) == Group.HOLDOUT)
                .map(Run::evaluator)
                .findFirst();
    }
}
