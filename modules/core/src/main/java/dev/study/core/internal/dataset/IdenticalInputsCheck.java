package dev.study.core.internal.dataset;

import dev.study.core.Scenario;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses a dataset whose scenarios an arm cannot tell apart, since no goal names a field. */
public final class IdenticalInputsCheck implements ScenarioCheck {
    private final Node input;
    private final String arm;
    private @Nullable String first;
    private boolean noted;

    private IdenticalInputsCheck(Node input, String arm) {
        this.input = input;
        this.arm = arm;
    }

    /** The check for an arm that sees nothing of a row but the goals' input, if those have no field. */
    public static Optional<ScenarioCheck> of(Node study, String arm) {
        Node input = study.get(study.has("goals") ? "goals" : "input");
        return study.has("dataset")
                        && input.present()
                        && new FieldTemplate(input).fields().isEmpty()
                ? Optional.of(new IdenticalInputsCheck(input, arm))
                : Optional.empty();
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {
        if (first == null) {
            first = scenario.id();
        } else if (!noted && !first.equals(scenario.id())) {
            noted = true;
            input.problem(
                    Text.quote(input.name()) + " uses no field, so arm " + Text.quote(arm)
                            + " would be asked the same for every row",
                    "put a field in double braces, such as \"{{" + example(scenario)
                            + "}}\"; to ask one thing many times, use repetitions");
        }
    }

    /** The field that was typed without its braces, else the first. */
    private String example(Scenario scenario) {
        String typed = input.json().asString("").replaceAll("[${}]", "");
        return RowFields.alike(scenario.row().propertyNames(), typed).stream()
                .findFirst()
                .or(() -> scenario.row().propertyNames().stream()
                        .filter(name -> !name.equals("id"))
                        .findFirst())
                .orElse("question");
    }
}
