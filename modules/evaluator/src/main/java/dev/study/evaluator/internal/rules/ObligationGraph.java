package dev.study.evaluator.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.study.evaluator.Judgment;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The graph of obligations, with the rules that combine (fold) the judgments of its leaves into a verdict. */
public final class ObligationGraph {
    private static final int DEEPEST = 100;

    /** A suggestion compares every id, so one for each of many mistakes would take minutes. */
    private static final int MOST_SUGGESTIONS = 20;

    /** A mistake in the structure, at the obligation {@code id}. */
    public record StructureError(String id, String what, String fix) {}

    private final Map<String, Obligation> byId = new LinkedHashMap<>();
    private final List<StructureError> faults = new ArrayList<>();
    private final List<String> roots;

    /** Each obligation comes after its children. */
    private final List<Obligation> upward = new ArrayList<>();

    /** Only a graph without {@link #faults()} can be folded. */
    public ObligationGraph(List<Obligation> obligations) {
        for (Obligation obligation : obligations) {
            if (byId.putIfAbsent(obligation.id(), obligation) != null) {
                fault(obligation, "is the id of two obligations", "give each its own");
            }
        }
        Set<String> children = new HashSet<>();
        Map<String, Integer> heights = new HashMap<>();
        for (Obligation obligation : byId.values()) {
            children.addAll(obligation.children());
            checkShape(obligation);
            visit(obligation, new HashSet<>(), heights);
        }
        roots = byId.keySet().stream().filter(id -> !children.contains(id)).toList();
    }

    private void checkShape(Obligation obligation) {
        if (obligation.leaf() && !obligation.children().isEmpty()) {
            fault(obligation, "is a leaf, and has children", "add kind: all or kind: any");
        } else if (!obligation.leaf() && obligation.children().isEmpty()) {
            fault(obligation, "is of kind " + obligation.kind() + ", and has no children", "list them under children");
        }
        for (String child : obligation.children()) {
            if (!byId.containsKey(child)) {
                fault(
                        obligation,
                        "has the child " + Text.quote(child) + ", which is no obligation",
                        faults.size() < MOST_SUGGESTIONS
                                ? Node.suggest(child, byId.keySet())
                                : "declare it, or remove it");
            }
        }
        Obligation.Applicability condition = obligation.applicability();
        if (condition != null && obligation.kind() != Obligation.Kind.CONDITIONAL) {
            fault(obligation, "is not a conditional, so it always applies", "remove applicable");
        } else if (condition != null
                && !condition.applicable()
                && condition.reason().isBlank()) {
            fault(obligation, "is left out without a reason", "add reason: why its condition does not hold");
        }
    }

    private int visit(Obligation obligation, Set<String> path, Map<String, Integer> heights) {
        Integer known = heights.get(obligation.id());
        if (known != null) {
            return known;
        }
        if (path.size() >= DEEPEST) {
            fault(obligation, "lies more than " + DEEPEST + " levels deep", "flatten the obligations");
            return 0;
        }
        if (!path.add(obligation.id())) {
            fault(obligation, "is among its own descendants", "remove the child that leads back to it");
            return 0;
        }
        int height = 0;
        for (String child : obligation.children()) {
            if (byId.containsKey(child)) {
                height = Math.max(height, 1 + visit(get(child), path, heights));
            }
        }
        if (height == DEEPEST && faults.isEmpty()) {
            // Where children are declared before their parents, no path gets long.
            fault(obligation, "is more than " + DEEPEST + " levels deep", "flatten the obligations");
        }
        path.remove(obligation.id());
        heights.put(obligation.id(), height);
        upward.add(obligation);
        return height;
    }

    private void fault(Obligation at, String what, String fix) {
        faults.add(new StructureError(at.id(), Text.quote(at.id()) + " " + what, fix));
    }

    public List<StructureError> faults() {
        return List.copyOf(faults);
    }

    /** In the order that they were declared. */
    public List<Obligation> obligations() {
        return List.copyOf(byId.values());
    }

    public Obligation get(String id) {
        return requireNonNull(byId.get(id));
    }

    public List<String> roots() {
        return roots;
    }

    /** The obligations that some root reaches without passing a conditional that is left out. */
    public Set<String> applicable() {
        return below(obligation -> !obligation.waived());
    }

    /** The judgment of every obligation. A leaf that {@code leaves} lacks is indeterminate. */
    public Map<String, Judgment> fold(Map<String, Judgment> leaves) {
        if (!faults.isEmpty()) {
            throw new IllegalStateException(faults.get(0).what());
        }
        Set<String> applicable = applicable();
        Map<String, Judgment> folded = new HashMap<>();
        for (Obligation obligation : upward) {
            folded.put(
                    obligation.id(),
                    applicable.contains(obligation.id()) ? fold(obligation, leaves, folded) : Judgment.NOT_APPLICABLE);
        }
        return folded;
    }

    private static Judgment fold(Obligation obligation, Map<String, Judgment> leaves, Map<String, Judgment> folded) {
        return switch (obligation.kind()) {
            case LEAF -> {
                Judgment claimed = leaves.get(obligation.id());
                yield claimed == Judgment.PASS || claimed == Judgment.FAIL ? claimed : Judgment.INDETERMINATE;
            }
            case ALL -> all(obligation.children(), folded);
            case ANY -> any(obligation.children(), folded);
            case CONDITIONAL ->
                obligation.applicability() == null ? Judgment.INDETERMINATE : all(obligation.children(), folded);
        };
    }

    /** With nothing applicable it is left out itself, so that it cannot be the witness of an {@code any}. */
    public static Judgment all(List<String> ids, Map<String, Judgment> folded) {
        Set<Judgment> seen = judgments(ids, folded);
        return Stream.of(Judgment.FAIL, Judgment.INDETERMINATE, Judgment.PASS)
                .filter(seen::contains)
                .findFirst()
                .orElse(Judgment.NOT_APPLICABLE);
    }

    private static Judgment any(List<String> ids, Map<String, Judgment> folded) {
        Set<Judgment> seen = judgments(ids, folded);
        return Stream.of(Judgment.PASS, Judgment.INDETERMINATE, Judgment.FAIL)
                .filter(seen::contains)
                .findFirst()
                .orElse(Judgment.INDETERMINATE);
    }

    private static Set<Judgment> judgments(List<String> ids, Map<String, Judgment> folded) {
        return ids.stream().map(id -> requireNonNull(folded.get(id))).collect(Collectors.toSet());
    }

    /** {@code all} over the roots. Where nothing applies, nothing has been shown. */
    public Judgment verdict(Map<String, Judgment> folded) {
        Judgment all = all(roots, folded);
        return all == Judgment.NOT_APPLICABLE ? Judgment.INDETERMINATE : all;
    }

    /** The obligations that have a judgment, and give it to a root. A failed optional branch is not among them. */
    public Set<String> deciding(Judgment judgment, Map<String, Judgment> folded) {
        return below(obligation -> folded.get(obligation.id()) == judgment);
    }

    /** An obligation, then those of {@code among} that it lies under. */
    public List<String> withAncestors(String id, Set<String> among) {
        return withAncestors(List.of(id), among);
    }

    public List<String> withAncestors(List<String> ids, Set<String> among) {
        Set<String> found = new LinkedHashSet<>(ids);
        for (Obligation obligation : upward) {
            if (among.contains(obligation.id())
                    && obligation.children().stream().anyMatch(found::contains)) {
                found.add(obligation.id());
            }
        }
        return List.copyOf(found);
    }

    private Set<String> below(Predicate<Obligation> open) {
        Set<String> reached = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>(roots);
        while (!waiting.isEmpty()) {
            Obligation next = get(waiting.pop());
            if (open.test(next) && reached.add(next.id())) {
                waiting.addAll(next.children());
            }
        }
        return reached;
    }
}
