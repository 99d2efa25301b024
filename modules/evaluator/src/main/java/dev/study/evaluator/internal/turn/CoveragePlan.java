package dev.study.evaluator.internal.turn;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.admission.AgentAnswerJson;
import dev.study.evaluator.internal.admission.EvaluationState;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The collector's optional list of what it means to look at. It can grow and cannot shrink, and no judge sees it. */
final class CoveragePlan {
    private static final int MOST = 500;

    private Map<String, ObjectNode> items = new LinkedHashMap<>();

    /** Takes {@code {plan, checkpoints}} whole, or notes its faults and changes nothing. */
    void update(AgentAnswerJson request, EvaluationState state) {
        Map<String, ObjectNode> next = new LinkedHashMap<>();
        items.forEach((id, item) -> next.put(id, item.deepCopy()));
        Set<String> listed = new HashSet<>();
        for (AgentAnswerJson item :
                request.only("plan", "checkpoints").get("plan").items()) {
            String id = item.only("id", "sourceId", "expectation").get("id").text();
            ObjectNode entry = Json.object()
                    .put("id", id)
                    .put(
                            "sourceId",
                            item.get("sourceId")
                                    .source(state)
                                    .map(RequirementsDocument::id)
                                    .orElse(""))
                    .put("expectation", item.get("expectation").text())
                    .put("status", "pending");
            ObjectNode before = next.putIfAbsent(id, entry);
            listed.add(id);
            if (before != null
                    && !Stream.of("sourceId", "expectation")
                            .allMatch(key -> before.path(key).equals(entry.path(key)))) {
                item.fault("coverage", Text.quote(id) + " is already planned, and cannot be changed");
            }
        }
        if (request.get("plan").present() && !listed.containsAll(items.keySet())) {
            request.get("plan").fault("coverage", "a plan cannot shrink; list every earlier item again");
        }
        if (next.size() > MOST) {
            request.get("plan").fault("coverage", "has more than the limit of " + MOST + " items");
        }
        request.get("checkpoints").items().forEach(checkpoint -> mark(checkpoint, next, state));
        if (request.faults().isEmpty()) {
            items = next;
        }
    }

    private static void mark(AgentAnswerJson checkpoint, Map<String, ObjectNode> items, EvaluationState state) {
        ObjectNode item = items.get(
                checkpoint.only("id", "status", "evidence", "reason").get("id").text());
        String status = checkpoint.get("status").choice("pending", "observed", "blocked");
        List<String> refs = checkpoint.get("evidence").items().stream()
                .flatMap(ref -> ref.fact(state).stream())
                .map(RecordedFact::ref)
                .toList();
        if (item == null) {
            checkpoint.get("id").fault("coverage", "is not in the plan");
        } else if (status.equals("observed") && refs.isEmpty()) {
            checkpoint.get("evidence").fault("coverage", "must name the facts that were observed");
        } else {
            item.put("status", status)
                    .set("evidence", Json.of(refs))
                    .put(
                            "reason",
                            status.equals("blocked")
                                    ? checkpoint.get("reason").text()
                                    : checkpoint.get("reason").optional().orElse(""));
        }
    }

    JsonNode json() {
        return Json.of(items.values()).deepCopy();
    }
}
