package dev.study.evaluator.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The provider, for each wire, to which the gateway sends the model calls that an agent makes itself.
 *
 * @param named the providers that the manifest names for it; the other wires go to the built-in ones
 */
record AgentGatewayRoutes(List<ModelProvider> named, Map<WireProtocol, ModelGateway.Upstream> upstreams) {
    JsonNode definition() {
        ObjectNode definition = Json.object();
        upstreams.forEach((wire, upstream) -> definition
                .putObject(wire.toString())
                .set("provider", upstream.provider().definition())
                .set("room", Json.of(upstream.room())));
        return definition;
    }
}
