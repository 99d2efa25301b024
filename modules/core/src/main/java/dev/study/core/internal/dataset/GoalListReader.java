package dev.study.core.internal.dataset;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the goals that a declaration lists. */
final class GoalListReader {
    static final int MOST = 4096;

    /** The name of the one goal that {@code input} declares. */
    private static final String ONLY = "answer";

    /** Its name where a simulated user writes the others. */
    private static final String FIRST_TURN = "turn-1";

    private GoalListReader() {}

    /** The input of each goal by its id, from the {@code input} or {@code goals} of {@code owner}. */
    static Map<String, Node> read(Node owner, Node study) {
        Node goals = owner.get("goals");
        if (study.has("user")) {
            if (goals.present()) {
                goals.problem(
                        "both \"goals\" and \"user\" are given",
                        "give the first turn as input; the user writes the rest");
            }
            Node input = owner.get("input");
            return Map.of(FIRST_TURN, input.present() ? input : input.textOf(""));
        }
        if (!goals.present()) {
            Node input = owner.required(
                    "input", owner.has("dataset") ? "\"{{question}}\"" : "\"...\", or goals: [{id: ..., input: ...}]");
            return input.present() ? Map.of(ONLY, input) : Map.of();
        }
        if (owner.has("input")) {
            goals.problem("both \"input\" and \"goals\" are given", "keep input for one goal, or goals for several");
        }
        if (goals.json().size() > MOST) {
            goals.problem(
                    Text.count(goals.json().size(), "goal") + " are more than the limit of 4,096 goals a scenario",
                    "split the scenario");
            return Map.of();
        }
        Map<String, Node> inputs = new LinkedHashMap<>();
        byId(goals, "goal", "id", "input").forEach((id, goal) -> {
            Node input = goal.required("input", "\"...\"");
            if (input.present()) {
                inputs.put(id, input);
            }
        });
        return inputs;
    }

    /** The mappings in a list by their ids, which must be there and differ. */
    static Map<String, Node> byId(Node list, String noun, String... keys) {
        Map<String, Node> found = new LinkedHashMap<>();
        if (list.json().isArray() && list.json().isEmpty()) {
            list.problem(Text.quote(list.name()) + " is empty", "list at least one " + noun);
        }
        for (Node item : list.items()) {
            Node id = item.only(keys).required("id", "a-name");
            id.text().map(String::strip).ifPresent(name -> {
                Node first = found.putIfAbsent(name, item);
                if (name.isEmpty()) {
                    id.problem("the " + noun + "'s id is blank", "give it a name");
                } else if (first != null) {
                    id.problem(
                            "duplicate " + noun + " id " + Text.quote(name),
                            "rename this one or the one on line " + first.line());
                }
            });
        }
        return found;
    }
}
