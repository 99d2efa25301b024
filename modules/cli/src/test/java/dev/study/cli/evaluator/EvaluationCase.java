package dev.study.cli.evaluator;

import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.testkit.DeliveryCase;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A delivery that the command evaluates. */
public abstract class EvaluationCase extends DeliveryCase<Project> {
    private int runs;

    protected EvaluationCase() {
        super(Project::new);
    }

    public Project.Ran evaluate(String rest, String... flags) {
        return evaluate(control -> {}, rest, flags);
    }

    Project.Ran evaluate(Consumer<Control> user, String rest, String... flags) {
        project.write("manifest.yaml", HEAD + rest);
        out = "evaluation" + ++runs;
        return project.study(
                user,
                Stream.concat(Stream.of("evaluate", "manifest.yaml", out), Stream.of(flags))
                        .toArray(String[]::new));
    }

    static List<String> judgments(Project.Ran ran) {
        return ran.json().path("obligations").findValuesAsString("judgment");
    }

    static List<String> diagnostics(Project.Ran ran) {
        return ran.json().path("diagnostics").findValuesAsString("code");
    }
}
