package dev.study.core.internal.driver;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.io.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a scenario asks, which must be the same in two results for them to be paired on it. */
public final class ScenarioInputs {
    private ScenarioInputs() {}

    /** Where a simulated user writes even the first turn, only the row tells one task from another. */
    public static List<JsonNode> of(Scenario scenario) {
        return SimulatedUser.talksIn(scenario)
                        && Json.text(scenario.goals().get(0).input()).isBlank()
                ? List.of(scenario.row())
                : scenario.goals().stream().map(Goal::input).toList();
    }
}
