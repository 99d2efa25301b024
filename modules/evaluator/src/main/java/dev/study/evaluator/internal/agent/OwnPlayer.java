package dev.study.evaluator.internal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The caller's own agent. */
record OwnPlayer(Agent agent, Routes routes) implements Player {
    @Override
    public JsonNode definition() {
        // What follows $$ in a lambda's name differs from run to run.
        return Json.object()
                .put("class", agent.getClass().getName().replaceFirst("\\$\\$.*", ""))
                .set("gateway", routes.definition());
    }

    @Override
    public Map<Wire, Gateway.Upstream> upstreams() {
        return routes.upstreams();
    }

    @Override
    public List<Provider> providers() {
        return routes.named();
    }

    @Override
    public String play(Turn turn, Trial trial, Secrets secrets, Hidden hidden) {
        try {
            return requireNonNullElse(agent.answer(turn), "");
        } catch (Exception e) {
            throw new FailureException(Cause.CRASH, Text.reason(e));
        }
    }
}
