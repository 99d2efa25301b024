package dev.study.models.internal.provider;

import dev.study.core.Exchange;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A request that its model has answered. Sending it again tells an outage from requests that always fail. */
public record AnsweredRequest(WireRoute route, ObjectNode body, long size, Map<String, String> headers, String query) {
    static Optional<AnsweredRequest> of(WireProtocol wire, Exchange stored) {
        byte[] bytes = stored.request().bytes();
        return wire.route(stored.route())
                .or(() -> wire.sideRoute(stored.route()))
                .map(route -> new AnsweredRequest(
                        route, (ObjectNode) Json.MAPPER.readTree(bytes), bytes.length, Map.of(), ""));
    }
}
