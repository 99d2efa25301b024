package dev.study.evaluator.internal.turn;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.admission.CheckedDrafts;
import dev.study.evaluator.internal.admission.EvaluationState;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.models.internal.gateway.GatewaySession;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@link Turn} that an agent holds while it runs. Once it is closed, nothing that the agent does has any effect.
 */
final class ActiveTurn implements Turn {
    /** Requests that cost no action are still stored, so they have a limit too. */
    private static final int MOST_REQUESTS = 600;

    /**
     * The phase of a turn, and what its agent is given.
     *
     * @param state the evaluation's state as it stands, with the facts of this very turn
     * @param check admission, for the kind of answer that this turn gives
     */
    record TurnSpec(
            Phase phase,
            String guidance,
            ObjectNode index,
            Supplier<EvaluationState> state,
            Function<String, List<Fault>> check) {}

    private final TurnSpec spec;
    private final CheckedDrafts drafts;
    private final AgentRequestHandler requestHandler;
    private final Supplier<GatewaySession> admit;
    private @Nullable GatewaySession session;
    private volatile boolean closed;
    private int requests;

    ActiveTurn(TurnSpec spec, AgentRequestHandler requestHandler, Supplier<GatewaySession> admit) {
        this.spec = spec;
        drafts = new CheckedDrafts(spec.check());
        this.requestHandler = requestHandler;
        this.admit = admit;
    }

    @Override
    public Phase phase() {
        return spec.phase();
    }

    @Override
    public String guidance() {
        return spec.guidance();
    }

    @Override
    public JsonNode index() {
        return spec.index().deepCopy();
    }

    @Override
    public Optional<String> read(String name) {
        EvaluationState state = spec.state().get();
        return state.fact(name)
                .map(fact -> state.contents().apply(fact))
                .map(Json::string)
                .or(() -> state.target(name).map(RequirementsDocument::text));
    }

    @Override
    public synchronized JsonNode observe(JsonNode request) {
        if (closed || ++requests > MOST_REQUESTS) {
            return requestHandler.refusal("closed", "this turn takes no more requests");
        }
        return phase().collects()
                ? requestHandler.observe(request, spec.state().get())
                : requestHandler.refuse(
                        "review", "during review the channels refuse every action; read the facts that there are");
    }

    @Override
    public List<Fault> check(String draft) {
        return drafts.check(draft);
    }

    /** The answer in full, where the agent gave a receipt. */
    String resolve(String answer) {
        return drafts.resolve(answer);
    }

    @Override
    public synchronized Map<String, String> gateway() {
        if (closed) {
            throw new IllegalStateException("the turn is over");
        }
        if (session == null) {
            session = admit.get();
        }
        return session.environment();
    }

    /** Waits for an action that is under way, which the clock ends with the turn's window. */
    void close() {
        closed = true;
        GatewaySession leaving;
        synchronized (this) {
            leaving = session;
            session = null;
        }
        if (leaving != null) {
            leaving.close();
        }
    }
}
