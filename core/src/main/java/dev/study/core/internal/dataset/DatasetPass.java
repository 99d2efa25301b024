package dev.study.core.internal.dataset;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The second pass over a dataset: fills in each row's goals, checks it, and spools the rows that will run. */
final class DatasetPass implements Rows.Visitor {
    /** {@code ordinal} is 0 for a scenario that is checked but does not run. */
    private record Place(Roster.Group group, int ordinal, int repetition, int line) {}

    private final Map<String, Template> goals;
    private final List<? extends ScenarioCheck> checks;
    private final Spool spool;
    private final Map<Integer, Place> places = new HashMap<>();
    private int position;

    DatasetPass(
            List<Roster.Group> groups,
            BitSet chosen,
            Map<String, Template> goals,
            List<? extends ScenarioCheck> checks,
            Spool spool) {
        this.goals = goals;
        this.checks = checks;
        this.spool = spool;
        int taken = 0;
        for (int i = 0; i < groups.size(); i++) {
            Roster.Group group = groups.get(i);
            int ordinal = chosen.get(i) ? ++taken : 0;
            for (int r = 0; r < group.rows().size(); r++) {
                Roster.Entry row = group.rows().get(r);
                places.put(row.position(), new Place(group, ordinal, r + 1, row.line()));
            }
        }
    }

    @Override
    public void row(int line, ObjectNode row) {
        Place place = places.get(position);
        if (place == null || place.line() != line) {
            position++;
            return;
        }
        places.remove(position++);
        Roster.Group group = place.group();
        List<Goal> filled = new ArrayList<>(goals.size());
        goals.forEach((id, template) -> filled.add(new Goal(id, input(template, group.id(), row))));
        var scenario = new Scenario(group.id(), group.cluster(), filled, row);
        checks.forEach(check -> check.check(scenario));
        if (place.ordinal() > 0) {
            try {
                spool.put(
                        (place.ordinal() - 1) * group.rows().size() + place.repetition() - 1,
                        new Scenarios.Line(
                                place.ordinal(), place.repetition(), group.id(), group.cluster(), filled, row));
            } catch (IOException e) {
                throw Spool.failure(e);
            }
        }
    }

    /** An input that cannot be made is noted and left empty, so that the row's other mistakes are still found. */
    private JsonNode input(Template template, String scenario, ObjectNode row) {
        if (template.check(scenario, row, Set.of())) {
            JsonNode input = template.render(row);
            if (Json.depth(input) <= Json.MAX_DEPTH) {
                return input;
            }
            template.source()
                    .rowProblem(
                            "{{depth}}",
                            "the input of scenario " + Text.quote(scenario)
                                    + " has nesting deeper than the limit of 200 levels",
                            "flatten the value");
        }
        return StringNode.valueOf("");
    }

    /** True once every row that the first pass placed has been seen again. */
    @Override
    public boolean done() {
        return places.isEmpty();
    }
}
