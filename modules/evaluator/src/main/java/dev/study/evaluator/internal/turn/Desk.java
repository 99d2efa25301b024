package dev.study.evaluator.internal.turn;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.admission.Docket;
import dev.study.evaluator.internal.agent.Guidance;
import dev.study.evaluator.internal.rules.Target;
import dev.study.models.internal.gateway.Tenant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One turn, as its agent has it. Once it is closed, nothing that the agent does has any effect. */
final class Desk implements Turn {
    /** Requests that cost no action are still stored, so they have a limit too. */
    private static final int MOST_REQUESTS = 400;

    /**
     * What a turn is for.
     *
     * @param docket as it stands, with the facts of this very turn
     * @param check admission, for the kind of answer that this turn gives
     */
    record Brief(Phase phase, ObjectNode index, Supplier<Docket> docket, Function<String, List<Fault>> check) {}

    private final Brief brief;
    private final Channels channels;
    private final Supplier<Tenant> admit;
    private @Nullable Tenant tenant;
    private volatile boolean closed;
    private int requests;

    Desk(Brief brief, Channels channels, Supplier<Tenant> admit) {
        this.brief = brief;
        this.channels = channels;
        this.admit = admit;
    }

    @Override
    public Phase phase() {
        return brief.phase();
    }

    @Override
    public String guidance() {
        return Guidance.of(phase());
    }

    @Override
    public JsonNode index() {
        return brief.index().deepCopy();
    }

    @Override
    public Optional<String> read(String name) {
        Docket docket = brief.docket().get();
        return docket.fact(name)
                .map(fact -> docket.contents().apply(fact))
                .map(Json::string)
                .or(() -> docket.target(name).map(Target::text));
    }

    @Override
    public synchronized JsonNode observe(JsonNode request) {
        if (closed || ++requests > MOST_REQUESTS) {
            return channels.refusal("closed", "this turn takes no more requests");
        }
        return phase().collects()
                ? channels.observe(request, brief.docket().get())
                : channels.refuse(
                        "review", "during review the channels refuse every action; read the facts that there are");
    }

    @Override
    public List<Fault> check(String draft) {
        return brief.check().apply(draft);
    }

    @Override
    public synchronized Map<String, String> gateway() {
        if (closed) {
            throw new IllegalStateException("the turn is over");
        }
        if (tenant == null) {
            tenant = admit.get();
        }
        return tenant.environment();
    }

    /** Waits for an action that is under way, which the clock ends with the turn's window. */
    void close() {
        closed = true;
        Tenant leaving;
        synchronized (this) {
            leaving = tenant;
            tenant = null;
        }
        if (leaving != null) {
            leaving.close();
        }
    }
}
