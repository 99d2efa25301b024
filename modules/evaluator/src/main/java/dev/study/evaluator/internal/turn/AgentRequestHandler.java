package dev.study.evaluator.internal.turn;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.internal.admission.AgentAnswerJson;
import dev.study.evaluator.internal.admission.EvaluationState;
import dev.study.evaluator.internal.admission.TurnIndexBuilder;
import dev.study.evaluator.internal.observe.DeliveryObserver;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequestReader;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.store.EvaluationWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Passes agents' observation requests to the observer. It keeps one count of actions and one coverage plan through all
 * their turns.
 */
final class AgentRequestHandler {
    /** Every request is kept, and is shown to each later turn. */
    private static final int LONGEST_REQUEST = 1 << 20;

    /** So that the first turn leaves some for the supplements, and a conversation fits a model's window. */
    private static final int MOST_ACTIONS_OF_A_TURN = 120;

    private final DeliveryObserver observer;
    private final EvaluationWriter writer;
    private final int limit;
    private final CoveragePlan plan = new CoveragePlan();
    private final Set<String> answered = new HashSet<>();
    private final Set<String> outages = new LinkedHashSet<>();
    private @Nullable ObservationRefusedException broken;
    private int turnLimit;

    AgentRequestHandler(DeliveryObserver observer, EvaluationWriter writer, int maxActions) {
        this.observer = observer;
        this.writer = writer;
        limit = observer.actions() + maxActions;
    }

    void beginTurn() {
        turnLimit = Math.min(limit, observer.actions() + MOST_ACTIONS_OF_A_TURN);
    }

    /** Whether another turn could act. */
    boolean hasActions() {
        return !observer.fenced() && observer.actions() < limit;
    }

    /** Those of this turn. */
    int actionsLeft() {
        return observer.fenced() ? 0 : turnLimit - observer.actions();
    }

    JsonNode plan() {
        return plan.json();
    }

    /** What Study could not reach when it was asked to, such as a service that had ended. */
    List<String> outages() {
        return List.copyOf(outages);
    }

    /** Throws if the infrastructure itself failed under an agent's request. */
    void requireSound() throws ObservationRefusedException {
        if (broken != null) {
            throw broken;
        }
    }

    JsonNode observe(JsonNode request, EvaluationState state) {
        if (!request.isObject()
                || Json.depth(request) > Json.MAX_DEPTH
                || Json.bytes(request).length > LONGEST_REQUEST) {
            return refuse(
                    "invalid", "a request is one JSON object of at most 1 MiB, such as {\"files\": {\"path\": \".\"}}");
        }
        if (request.has("coverage")) {
            var whole = new AgentAnswerJson(request, "", new ArrayList<>());
            plan.update(whole.only("id", "coverage").get("coverage"), state);
            if (!whole.faults().isEmpty()) {
                return refuse(
                        "invalid",
                        whole.faults().stream().limit(20).map(Fault::toString).collect(Collectors.joining("\n")));
            }
            writer.append("coverage", plan.json());
            return Json.object().set("plan", plan.json());
        }
        String id = request.hasNonNull("id") ? Json.text(request.path("id")) : null;
        if (observer.actions() >= turnLimit
                && ObservationRequestReader.PROBES.stream().anyMatch(request::has)
                && !answered.contains(id)) {
            return refuse("out-of-actions", "every action has been used; end the turn");
        }
        try {
            RecordedFact fact = observer.observe(request);
            if (id != null) {
                answered.add(id);
            }
            return TurnIndexBuilder.observation(fact)
                    .without("request")
                    .put("actionsLeft", actionsLeft())
                    .set("content", writer.content(fact));
        } catch (ObservationRefusedException refusal) {
            if (refusal.code() == ObservationRefusedException.Code.INFRASTRUCTURE && broken == null) {
                broken = refusal;
            } else if (Set.of(ObservationRefusedException.Code.UNAVAILABLE, ObservationRefusedException.Code.FENCED)
                    .contains(refusal.code())) {
                outages.add(refusal.getMessage());
            }
            return refusal(refusal.code().toString(), refusal.getMessage());
        }
    }

    JsonNode refuse(String code, String message) {
        writer.append("refusal", Json.object().put("code", code).put("message", message));
        return refusal(code, message);
    }

    JsonNode refusal(String code, String message) {
        return writer.redacted(Json.object().put("refused", code).put("message", message));
    }
}
