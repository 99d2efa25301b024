package dev.study.evaluator.internal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs an {@link Agent} that the caller wrote in Java. */
record JavaAgentRunner(Agent agent, AgentGatewayRoutes routes) implements AgentRunner {
    @Override
    public JsonNode definition() {
        // What follows $$ in a lambda's name differs from run to run.
        return Json.object()
                .put("class", agent.getClass().getName().replaceFirst("\\$\\$.*", ""))
                .set("gateway", routes.definition());
    }

    @Override
    public Map<WireProtocol, ModelGateway.Upstream> upstreams() {
        return routes.upstreams();
    }

    @Override
    public List<ModelProvider> providers() {
        return routes.named();
    }

    @Override
    public String runTurn(Turn turn, ModelCallContext trial, SecretRedactor secrets, HiddenPaths hidden) {
        try {
            return requireNonNullElse(agent.answer(turn), "");
        } catch (Exception e) {
            throw new FailureException(Cause.CRASH, Text.reason(e));
        }
    }
}
