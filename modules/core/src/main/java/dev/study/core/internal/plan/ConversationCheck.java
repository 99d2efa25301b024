package dev.study.core.internal.plan;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.driver.SimulatedUser;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.StringNode;

/** Shows an arm each scenario with one turn of a simulated user's after it, since those are always text. */
record ConversationCheck(ScenarioCheck arm) implements ScenarioCheck {

    @Override
    public List<FieldTemplate> templates() {
        return arm.templates();
    }

    @Override
    public void check(Scenario scenario) {
        var turn = new Goal(SimulatedUser.turn(scenario.goals().size() + 1), StringNode.valueOf("..."));
        List<Goal> goals =
                Stream.concat(scenario.goals().stream(), Stream.of(turn)).toList();
        arm.check(new Scenario(scenario.id(), scenario.cluster(), goals, scenario.row()));
    }

    @Override
    public void afterLast() {
        arm.afterLast();
    }
}
