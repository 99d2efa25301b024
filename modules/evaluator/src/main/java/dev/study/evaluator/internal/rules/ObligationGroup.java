package dev.study.evaluator.internal.rules;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A declared group of root obligations. */
public record ObligationGroup(String id, String label, List<String> rootIds) {
    public Decision.Group judged(Map<String, Judgment> folded) {
        return new Decision.Group(id, label, rootIds, ObligationGraph.all(rootIds, folded));
    }

    /** The roots that are in none of the groups. */
    public static List<String> ungrouped(List<ObligationGroup> groups, ObligationGraph graph) {
        Set<String> grouped =
                groups.stream().flatMap(group -> group.rootIds().stream()).collect(Collectors.toSet());
        return graph.roots().stream().filter(root -> !grouped.contains(root)).toList();
    }
}
