package dev.study.evaluator.internal.agent;

import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs one turn of a collector or a judge, whether that is a model, a command or the caller's own code. */
public interface AgentRunner {
    /** What decides its answers, for the evaluator's identity. */
    JsonNode definition();

    /** Where its model calls go. */
    Map<WireProtocol, ModelGateway.Upstream> upstreams();

    /** The providers that it is known to call. */
    List<ModelProvider> providers();

    /** Throws unless it can start. No model is called. */
    default void preflight(HiddenPaths hidden) throws IOException {}

    /** Sends one small request to its model, where Study knows which that is. It throws {@link FailureException}. */
    default void tryModel(Role role, ModelCallContext trial, SecretRedactor secrets) {}

    /**
     * Returns its answer, or throws {@link FailureException}. An interrupt ends it.
     *
     * @param hidden what it may not see, wherever that lies
     */
    String runTurn(Turn turn, ModelCallContext trial, SecretRedactor secrets, HiddenPaths hidden) throws IOException;
}
