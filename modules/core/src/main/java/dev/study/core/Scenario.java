package dev.study.core;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Ordered goals that share one trial's state.
 *
 * @param cluster the group of related scenarios that the statistics treat as one unit, if any
 * @param row the dataset row, answer key included; empty for a scenario that was declared by hand
 */
public record Scenario(String id, @Nullable String cluster, List<Goal> goals, JsonNode row) {
    public Scenario {
        goals = List.copyOf(goals);
    }
}
