package dev.study.evaluator.internal.agent;

import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Secrets;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.wire.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An agent of any kind, as a turn runs it. */
public interface Player {
    /** What decides its answers, for the evaluator's identity. */
    JsonNode definition();

    /** Where its model calls go. */
    Map<Wire, Gateway.Upstream> upstreams();

    /** The providers that it is known to call. */
    List<Provider> providers();

    /** Throws unless it can start. No model is called. */
    default void preflight(Hidden hidden) throws IOException {}

    /**
     * Returns its answer, or throws {@link FailureException}. An interrupt ends it.
     *
     * @param hidden what it may not see, wherever that lies
     */
    String play(Turn turn, Trial trial, Secrets secrets, Hidden hidden) throws IOException;
}
