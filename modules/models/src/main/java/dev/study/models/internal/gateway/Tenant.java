package dev.study.models.internal.gateway;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.chain.Prepared;
import dev.study.models.internal.provider.Headers;
import dev.study.models.internal.wire.Route;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** One trial's share of the gateway. */
public final class Tenant implements AutoCloseable {
    /** Clients refuse to start without a key. This one opens nothing. */
    private static final String PLACEHOLDER_KEY = "study-gateway";

    /** The headers of a client's that change what a provider does. No other is passed on. */
    private static final List<String> PASSED_ON = List.of("anthropic-version", "anthropic-beta", "openai-beta");

    private static final long GRACE_MILLIS = 1_000;

    private final Trial trial;
    private final Map<Wire, Gateway.Upstream> upstreams;
    private final String address;
    private final Runnable evict;
    private final Chain chain;
    private final ToolTrace tools;
    private final Set<CompletableFuture<Boolean>> inFlight = ConcurrentHashMap.newKeySet();

    Tenant(Trial trial, Map<Wire, Gateway.Upstream> upstreams, Secrets secrets, String address, Runnable evict) {
        this.trial = trial;
        this.upstreams = upstreams;
        this.address = address;
        this.evict = evict;
        this.chain = Chain.open(
                trial,
                secrets,
                upstreams.values().stream().map(Gateway.Upstream::provider).toList());
        this.tools = new ToolTrace(row -> trial.evidence("tool", row));
    }

    public String address() {
        return address;
    }

    /** The variables through which the official clients find the gateway. */
    public Map<String, String> environment() {
        return Map.of(
                "STUDY_GATEWAY", address,
                "OPENAI_BASE_URL", address + "/v1",
                "OPENAI_API_BASE", address + "/v1",
                "ANTHROPIC_BASE_URL", address,
                "OLLAMA_HOST", address,
                "OPENAI_API_KEY", PLACEHOLDER_KEY,
                "ANTHROPIC_API_KEY", PLACEHOLDER_KEY);
    }

    void serve(HttpExchange http, Route route) {
        long most = trial.bounds().request().bytes();
        Optional<byte[]> sent = Incoming.receive(http, most);
        if (sent.isEmpty()) {
            return;
        }
        var relay = new Relay(http, route.wire());
        var served = new CompletableFuture<Boolean>();
        inFlight.add(served);
        try {
            forward(http, route, Incoming.parse(http, sent.get(), most), relay);
        } catch (FailureException e) {
            relay.fail(trial.fail(e.failure()).failure());
        } catch (RuntimeException e) {
            relay.fail(
                    trial.fail(Failure.of(Cause.INFRASTRUCTURE, Text.reason(e))).failure());
        } finally {
            inFlight.remove(served);
            served.complete(true);
        }
    }

    private void forward(HttpExchange http, Route route, ObjectNode body, Relay relay) {
        Map<String, String> headers = new TreeMap<>();
        for (String name : PASSED_ON) {
            String value = String.join(",", http.getRequestHeaders().getOrDefault(name, List.of()));
            if (!value.isEmpty() && Headers.sendable(value)) {
                headers.put(name, value);
            }
        }
        Gateway.Upstream upstream = requireNonNull(upstreams.get(route.wire()));
        Prepared request = Prepared.of(upstream.provider(), route, Role.AGENT, upstream.room(), body, headers);
        relay.expect(request.streamed(), request.shape().addedUsage());
        try (ToolTrace.Turn turn = tools.begin(route.toolOutputs(body))) {
            turn.called(chain.call(request, relay).calls());
        }
        relay.finish();
    }

    /** Call it when the program has done a goal. Requests already sent run to their end, and belong to that goal. */
    public void goalDone() {
        awaitIdle();
        tools.flush();
        chain.goalDone();
    }

    private void awaitIdle() {
        // An abort cancels each request. The grace is for one that is stuck on a client which does not read.
        var givenUp = new CompletableFuture<Boolean>();
        Trial.Subscription subscription =
                trial.onAbort(() -> givenUp.completeOnTimeout(true, GRACE_MILLIS, TimeUnit.MILLISECONDS));
        try (subscription) {
            while (!inFlight.isEmpty() && !givenUp.isDone()) {
                CompletableFuture.anyOf(givenUp, CompletableFuture.allOf(inFlight.toArray(CompletableFuture<?>[]::new)))
                        .join();
            }
        }
    }

    @Override
    public void close() {
        evict.run();
        awaitIdle();
        tools.flush();
        chain.close();
    }
}
