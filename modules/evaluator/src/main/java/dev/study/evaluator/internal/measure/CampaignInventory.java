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
public final class CampaignInventory {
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
    public record ListedDelivery(String id, String lineage, Group group, String content) {}

    private final List<ListedDelivery> listed;
    private final Map<String, ListedDelivery> byId = new HashMap<>();
    private final Map<String, ListedDelivery> firstWithContent = new HashMap<>();
    private final Map<String, String> joinedTo = new HashMap<>();
    private final Set<String> developed = new HashSet<>();

    CampaignInventory(List<ListedDelivery> listed) {
        this.listed = List.copyOf(listed);
        for (ListedDelivery each : listed) {
            byId.put(each.id(), each);
            ListedDelivery first = firstWithContent.putIfAbsent(each.content(), each);
            // Two lineages that share a delivery are one.
            if (first != null && !lineage(first).equals(lineage(each))) {
                joinedTo.put(lineage(each), lineage(first));
            }
        }
        listed.stream().filter(each -> each.group() == Group.DEVELOPMENT).forEach(each -> developed.add(lineage(each)));
    }

    public List<ListedDelivery> listed() {
        return listed;
    }

    public ListedDelivery get(String id) {
        return requireNonNull(byId.get(id));
    }

    public String lineage(ListedDelivery delivery) {
        String lineage = delivery.lineage();
        for (String next = joinedTo.get(lineage); next != null; next = joinedTo.get(lineage)) {
            lineage = next;
        }
        return lineage;
    }

    public Optional<String> duplicateOf(ListedDelivery delivery) {
        return Optional.of(
                        requireNonNull(firstWithContent.get(delivery.content())).id())
                .filter(first -> !first.equals(delivery.id()));
    }

    /** A lineage of which any delivery is open to development is held out no longer. */
    public Group group(ListedDelivery delivery, BudgetState budgetState) {
        String lineage = lineage(delivery);
        if (developed.contains(lineage)) {
            return Group.DEVELOPMENT;
        }
        return budgetState.consumed().stream().anyMatch(id -> lineage(get(id)).equals(lineage))
                ? Group.CONSUMED
                : Group.HOLDOUT;
    }

    /** The ids of what is assessed, in order. The holdouts come last. */
    List<String> order(BudgetState budgetState, boolean withHoldouts) {
        return listed.stream()
                .filter(each -> duplicateOf(each).isEmpty())
                .filter(each -> withHoldouts || group(each, budgetState) != Group.HOLDOUT)
                .sorted(Comparator.comparing(each -> group(each, budgetState) == Group.HOLDOUT))
                .map(ListedDelivery::id)
                .toList();
    }

    /** The identity that the first holdout was run on. Marking one consumed lifts it. */
    public Optional<String> frozen(BudgetState budgetState) {
        return budgetState.runsSinceChange().stream()
                .filter(run -> group(get(run.item()), budgetState) == Group.HOLDOUT)
                .map(BatchEvaluation::evaluator)
                .findFirst();
    }
}
