package dev.study.models.internal.gateway;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.ToolCall;
import dev.study.models.internal.wire.Route;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the tool calls in a trial's replies, and the results in its later requests, into {@code tool} evidence rows.
 * Rows come out in the order of the calls. A call whose result never went back to a model has no {@code success}.
 */
final class ToolTrace {
    private final Consumer<JsonNode> rows;
    private final Deque<ObjectNode> pending = new ArrayDeque<>();

    /** How often each result has been matched. Every request carries the earlier ones again. */
    private final Map<String, Integer> matched = new HashMap<>();

    ToolTrace(Consumer<JsonNode> rows) {
        this.rows = rows;
    }

    synchronized void called(List<ToolCall> calls) {
        for (ToolCall call : calls) {
            pending.add(Json.object()
                    .put("id", call.id())
                    .put("name", call.name())
                    .set("arguments", call.arguments())
                    .putNull("success"));
        }
    }

    synchronized void answer(List<Route.ToolOutput> outputs) {
        Map<String, Integer> seen = new HashMap<>();
        for (Route.ToolOutput output : pending.isEmpty() ? List.<Route.ToolOutput>of() : outputs) {
            String key = Json.digest(
                    List.of(output.id(), output.name(), output.id().isEmpty() ? Json.text(output.value()) : ""));
            if (seen.merge(key, 1, Integer::sum) > matched.getOrDefault(key, 0)) {
                pending.stream()
                        .filter(row -> row.path("success").isNull() && answers(output, row))
                        .findFirst()
                        .ifPresent(row -> {
                            row.put("success", !output.failed())
                                    .set(output.failed() ? "error" : "value", output.value());
                            matched.merge(key, 1, Integer::sum);
                        });
            }
        }
        while (!pending.isEmpty() && !pending.element().path("success").isNull()) {
            rows.accept(pending.remove());
        }
    }

    private static boolean answers(Route.ToolOutput output, JsonNode call) {
        String id = call.path("id").stringValue();
        if (!output.id().isEmpty() && !id.isEmpty()) {
            return output.id().equals(id);
        }
        return output.name().isEmpty() || output.name().equals(call.path("name").stringValue());
    }

    synchronized void flush() {
        while (!pending.isEmpty()) {
            rows.accept(pending.remove());
        }
    }
}
