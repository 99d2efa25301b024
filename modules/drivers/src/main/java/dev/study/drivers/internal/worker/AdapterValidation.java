package dev.study.drivers.internal.worker;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.ScenarioCheck;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Collects the settings, inputs and assertions that a study declares, has its adapters validate them, and reports their
 * objections as problems.
 */
public final class AdapterValidation implements ScenarioCheck {
    private static final Duration TIME = Duration.ofSeconds(30);
    private static final int MOST_VALUES = 10_000;
    private static final int MOST_BYTES = 16 << 20;

    /** {@code about} opens each message. */
    private record Declared(String kind, JsonNode value, Node source, String about) {}

    private final AdapterRegistry adapters;
    private final Node study;
    private final Map<String, Node> scenarios = new HashMap<>();
    private final Map<List<Object>, Declared> distinct = new LinkedHashMap<>();
    private long bytes;

    public AdapterValidation(AdapterRegistry adapters) {
        this.adapters = adapters;
        study = adapters.declaration().root();
        if (study.get("scenarios").json().isArray()) {
            study.get("scenarios")
                    .items()
                    .forEach(each -> scenarios.put(each.json().path("id").asString(""), each));
        }
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of();
    }

    @Override
    public void check(Scenario scenario) {
        if (adapters.byArm().values().stream().noneMatch(AdapterDriver::validates)) {
            return;
        }
        Node holder = scenarios.getOrDefault(scenario.id(), study);
        List<Node> goals =
                holder.get("goals").json().isArray() ? holder.get("goals").items() : List.of();
        for (int i = 0; i < scenario.goals().size(); i++) {
            Goal goal = scenario.goals().get(i);
            if (study.has(SimulatedUser.KEY) && Json.text(goal.input()).isBlank()) {
                continue; // The user will write it.
            }
            Node source = (i < goals.size() ? goals.get(i) : holder).get("input");
            add(new Declared(
                    "input",
                    goal.input(),
                    source,
                    "goal " + Text.quote(goal.id()) + " of scenario " + Text.quote(scenario.id())));
        }
    }

    /** Adds an assertion as an adapter will be given it. */
    public void assertion(Node source, JsonNode value) {
        add(new Declared("assertion", value, source, "the assertion"));
    }

    private void add(Declared declared) {
        List<Object> key = List.of(declared.kind(), declared.value());
        if (distinct.size() < MOST_VALUES && bytes < MOST_BYTES && distinct.putIfAbsent(key, declared) == null) {
            bytes += Json.bytes(declared.value()).length;
        }
    }

    @Override
    public void afterLast() {
        // An adapter that cannot start is most likely the result of a mistake that has been noted.
        boolean sound = study.origin().problems().isEmpty();
        adapters.byArm().forEach((arm, adapter) -> {
            try {
                if (adapter.validates()) {
                    Node settings = arm.has("settings") ? arm.get("settings") : study.get("settings");
                    ask(adapter, new Declared("settings", adapters.declared(arm).settings(), settings, "the settings"));
                }
            } catch (FailureException failed) {
                if (sound) {
                    arm.get(arm.has("java") ? "java" : "worker")
                            .problem(
                                    "the adapter could not be validated: "
                                            + Text.line(Text.shorten(
                                                    failed.failure().message(), 1_000)),
                                    "mend the adapter, or how the arm names it"
                                            + (arm.has("worker") ? ", or set validate: false" : ""));
                }
            }
        });
    }

    private void ask(AdapterDriver adapter, Declared settings) {
        List<Declared> all =
                Stream.concat(Stream.of(settings), distinct.values().stream()).toList();
        ObjectNode request = WorkerFrames.of("validate");
        ArrayNode declarations = request.putArray("declarations");
        all.forEach(each -> declarations.addObject().put("kind", each.kind()).set("value", each.value()));
        JsonNode answer;
        try (OutOfTrialWorker worker = OutOfTrialWorker.start(adapter, AdapterDriver.Purpose.VALIDATE)) {
            answer = worker.ask(request, TIME);
        }
        if (!answer.isArray()
                || answer.size() != all.size()
                || !answer.valueStream().allMatch(JsonNode::isArray)) {
            throw new FailureException(Cause.CRASH, "validate must give a list of sentences for each declaration");
        }
        for (int i = 0; i < all.size(); i++) {
            Declared declared = all.get(i);
            for (JsonNode mistake : answer.path(i)) {
                String what = declared.about() + ": " + Text.line(Text.shorten(Json.text(mistake), 500));
                declared.source().problem(what, "mend it as the adapter says");
            }
        }
    }
}
