package dev.study.grading.internal.audit;

import dev.study.core.StudyException;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.VerifierMode;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites a study so that its arms are a do-nothing arm and then the reference, if there is one. */
public final class AuditStudy {
    private static final String IDLE = "do-nothing";
    private static final String SOLUTION = "solution";
    private static final int LEAST_REPETITIONS = 2;

    /** What a trial starts with and what is kept of it, which the do-nothing arm shares with a real one. */
    private static final List<String> SURROUNDINGS = List.of("workspace", "git", "setup", "keep", "env", "passEnv");

    private AuditStudy() {}

    /** The name of the study's arm that runs the tasks' solutions, or a free one. */
    public static String solutionArm(Node study) {
        Map<String, Node> arms = study.get("arms").members();
        return arms.keySet().stream()
                .filter(name -> study.get("arms").get(name).has(SOLUTION))
                .findFirst()
                .orElse(arms.containsKey(SOLUTION) ? "tasks-" + SOLUTION : SOLUTION);
    }

    /** Adds that arm if it is missing, in the container of the study's first. */
    public static Node withSolution(Node study, String name) {
        Node arms = study.get("arms");
        Node arm = arms.mappingOf(Map.of(SOLUTION, arms.textOf("true")));
        for (Node first : arms.members().values().stream().limit(1).toList()) {
            arm = arm.with("container", first.get("container")).with("passEnv", first.get("passEnv"));
        }
        return arms.has(name) ? study : study.with("arms", arms.with(name, arm));
    }

    public static Node inMode(Node study, VerifierMode mode) {
        Node dataset = study.get("dataset");
        return study.with("dataset", dataset.with(HarborDataset.VERIFY, dataset.textOf(mode.toString())));
    }

    public static Node only(Node study, Set<String> ids) {
        Node dataset = study.get("dataset");
        Node list = dataset.listOf(ids.stream().map(dataset::textOf).toList());
        return study.with("dataset", dataset.with("where", dataset.mappingOf(Map.of("id", list))));
    }

    public static Node of(Node study, @Nullable String reference) {
        Node arms = study.get("arms");
        if (reference != null && !arms.has(reference)) {
            throw StudyException.config("there is no arm " + Text.quote(reference) + "\n  fix: "
                    + Node.suggest(reference, arms.members().keySet()));
        }
        Node idle = arms.mappingOf(Map.of("command", arms.listOf(List.of(arms.textOf("true")))));
        Optional<Node> model = Stream.concat(
                        Stream.ofNullable(reference).map(arms::get), arms.members().values().stream())
                .filter(arm -> Stream.of("workspace", "setup", "keep").anyMatch(arm::has))
                .findFirst();
        for (String key : model.isPresent() ? SURROUNDINGS : List.<String>of()) {
            idle = idle.with(key, model.orElseThrow().get(key));
        }
        if (reference != null && study.get("dataset").has(HarborDataset.KEY)) {
            for (String key : List.of("container", "passEnv")) {
                idle = idle.with(key, arms.get(reference).get(key));
            }
        }
        Map<String, Node> chosen = new LinkedHashMap<>();
        chosen.put(IDLE.equals(reference) ? IDLE + "-at-all" : IDLE, idle);
        if (reference != null) {
            chosen.put(reference, arms.get(reference));
        }
        long repetitions = Math.max(
                study.get("repetitions").count(1, Long.MAX_VALUE, 1),
                study.get("order").items().size());
        return study.without("order")
                .without("purpose")
                .without("onFailure")
                .with("arms", arms.mappingOf(chosen))
                .with(
                        "repetitions",
                        study.get("repetitions").textOf(Long.toString(Math.max(LEAST_REPETITIONS, repetitions))));
    }
}
