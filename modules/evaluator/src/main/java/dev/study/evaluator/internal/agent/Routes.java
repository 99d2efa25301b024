package dev.study.evaluator.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where the gateway sends the calls of an agent that makes its own.
 *
 * @param named the providers that the manifest names for it; the other wires go to the built-in ones
 */
record Routes(List<Provider> named, Map<Wire, Gateway.Upstream> upstreams) {
    JsonNode definition() {
        ObjectNode definition = Json.object();
        upstreams.forEach((wire, upstream) -> definition
                .putObject(wire.toString())
                .set("provider", upstream.provider().definition())
                .set("room", Json.of(upstream.room())));
        return definition;
    }
}
