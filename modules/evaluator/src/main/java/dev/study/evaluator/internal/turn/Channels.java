package dev.study.evaluator.internal.turn;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.internal.admission.Docket;
import dev.study.evaluator.internal.admission.Index;
import dev.study.evaluator.internal.admission.Part;
import dev.study.evaluator.internal.observe.Observer;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.request.Requests;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.store.Ledger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The observer as agents reach it, through all their turns: one count of actions, and one coverage plan. */
final class Channels {
    /** Every request is kept, and is shown to each later turn. */
    private static final int LONGEST_REQUEST = 1 << 20;

    private final Observer observer;
    private final Ledger ledger;
    private final int limit;
    private final CoveragePlan plan = new CoveragePlan();
    private final Set<String> answered = new HashSet<>();
    private final Set<String> outages = new LinkedHashSet<>();
    private @Nullable Refusal broken;

    Channels(Observer observer, Ledger ledger, int maxActions) {
        this.observer = observer;
        this.ledger = ledger;
        limit = observer.actions() + maxActions;
    }

    int actionsLeft() {
        return observer.fenced() ? 0 : limit - observer.actions();
    }

    JsonNode plan() {
        return plan.json();
    }

    /** What Study could not reach when it was asked to, such as a service that had ended. */
    List<String> outages() {
        return List.copyOf(outages);
    }

    /** Throws if the rig itself failed under an agent's request. */
    void requireSound() throws Refusal {
        if (broken != null) {
            throw broken;
        }
    }

    JsonNode observe(JsonNode request, Docket docket) {
        if (!request.isObject()
                || Json.depth(request) > Json.MAX_DEPTH
                || Json.bytes(request).length > LONGEST_REQUEST) {
            return refuse(
                    "invalid", "a request is one JSON object of at most 1 MiB, such as {\"files\": {\"path\": \".\"}}");
        }
        if (request.has("coverage")) {
            var whole = new Part(request, "", new ArrayList<>());
            plan.update(whole.only("id", "coverage").get("coverage"), docket);
            if (!whole.faults().isEmpty()) {
                return refuse(
                        "invalid",
                        whole.faults().stream().limit(20).map(Fault::toString).collect(Collectors.joining("\n")));
            }
            ledger.append("coverage", plan.json());
            return Json.object().set("plan", plan.json());
        }
        String id = request.hasNonNull("id") ? Json.text(request.path("id")) : null;
        if (observer.actions() >= limit && Requests.PROBES.stream().anyMatch(request::has) && !answered.contains(id)) {
            return refuse("out-of-actions", "every action has been used; end the turn");
        }
        try {
            Fact fact = observer.observe(request);
            if (id != null) {
                answered.add(id);
            }
            return Index.observation(fact)
                    .without("request")
                    .put("actionsLeft", actionsLeft())
                    .set("content", ledger.content(fact));
        } catch (Refusal refusal) {
            if (refusal.code() == Refusal.Code.INFRASTRUCTURE && broken == null) {
                broken = refusal;
            } else if (Set.of(Refusal.Code.UNAVAILABLE, Refusal.Code.FENCED).contains(refusal.code())) {
                outages.add(refusal.getMessage());
            }
            return refusal(refusal.code().toString(), refusal.getMessage());
        }
    }

    JsonNode refuse(String code, String message) {
        ledger.append("refusal", Json.object().put("code", code).put("message", message));
        return refusal(code, message);
    }

    JsonNode refusal(String code, String message) {
        return ledger.redacted(Json.object().put("refused", code).put("message", message));
    }
}
