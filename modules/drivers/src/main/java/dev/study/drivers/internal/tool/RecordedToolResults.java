package dev.study.drivers.internal.tool;

import dev.study.core.Evidence;
import dev.study.core.internal.driver.ReplayedTrial;
import dev.study.core.internal.io.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a replayed trial's tools answered. A command in a container seldom prints the same twice, so the model is told
 * what it was told then, for as long as it makes the same calls.
 */
final class RecordedToolResults {
    private final Deque<JsonNode> rows = new ArrayDeque<>();

    void add(ReplayedTrial trial) {
        trial.evidence().stream()
                .filter(row -> row.event().equals("tool"))
                .map(Evidence::value)
                .forEach(rows::add);
    }

    /** {@code call} is an evidence row without its outcome. Ask once for each call that gets such a row. */
    Optional<ToolOutcome> next(JsonNode call) {
        JsonNode row = rows.poll();
        if (row == null
                || !call.propertyStream()
                        .allMatch(member ->
                                Json.string(member.getValue()).equals(Json.string(row.path(member.getKey()))))) {
            rows.clear();
            return Optional.empty();
        }
        boolean success = row.path("success").asBoolean(false);
        return Optional.of(new ToolOutcome(row.path(success ? "value" : "error").asString(""), success));
    }
}
