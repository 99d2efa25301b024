package dev.study.models.internal.gateway;

import com.sun.net.httpserver.HttpExchange;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.WireRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** One trial's session on the gateway: its address, and the forwarding of the requests that arrive there. */
public final class GatewaySession implements AutoCloseable {
    /** Clients refuse to start without a key. This placeholder grants no access. */
    private static final String PLACEHOLDER_KEY = "study-gateway";

    private static final long GRACE_MILLIS = 1_000;

    /** Each has an address of its own, under its name. */
    static final List<Role> ROLES = List.of(Role.AGENT, Role.JUDGE, Role.SUMMARY, Role.TOOL);

    private final ModelCallContext trial;
    private final Map<WireProtocol, ModelGateway.Upstream> upstreams;
    private final String address;
    private final Runnable evict;
    private final ModelCallChain chain;
    private final ToolCallRecorder tools;
    private final Set<GatewayResponseWriter> writers = ConcurrentHashMap.newKeySet();
    private final UnresolvedFaults faults = new UnresolvedFaults();
    private final Set<CompletableFuture<Boolean>> inFlight = ConcurrentHashMap.newKeySet();

    GatewaySession(
            ModelCallContext trial,
            Map<WireProtocol, ModelGateway.Upstream> upstreams,
            SecretRedactor secrets,
            String address,
            Runnable evict) {
        this.trial = trial;
        this.upstreams = upstreams;
        this.address = address;
        this.evict = evict;
        this.chain = ModelCallChain.open(
                trial,
                secrets,
                upstreams.values().stream().map(ModelGateway.Upstream::provider).toList());
        this.tools = new ToolCallRecorder(row -> trial.evidence("tool", row));
    }

    public String address() {
        return address;
    }

    /** The variables through which the official clients find the gateway. */
    public Map<String, String> environment() {
        Map<String, String> variables = new TreeMap<>(Map.of("STUDY_GATEWAY", address));
        Wires.ALL.forEach(wire -> variables.putAll(wire.clientEnvironment(address, PLACEHOLDER_KEY)));
        ROLES.forEach(role -> variables.put("STUDY_GATEWAY_" + role.name(), address + "/" + role));
        return variables;
    }

    /** {@code addressed} is the role that the address names, if it names one. */
    void serve(HttpExchange http, GatewayTarget target, Optional<Role> addressed) {
        WireRoute route = target.route();
        long most = trial.bounds().request().bytes();
        Optional<byte[]> sent = GatewayRequestReader.receive(http, most);
        if (sent.isEmpty()) {
            return;
        }
        var writer = new GatewayResponseWriter(http, route.wire());
        var served = new CompletableFuture<Boolean>();
        inFlight.add(served);
        writers.add(writer);
        long number = faults.begin();
        // Clients do without a count or a list, so neither fails a goal, and neither makes up for a call that did.
        if (!route.free()) {
            writer.reportTo(failure -> faults.met(number, failure));
        }
        try {
            forward(
                    http,
                    target,
                    addressed,
                    route.method().equals("GET")
                            ? Json.object().put("query", target.query())
                            : GatewayRequestReader.parse(http, sent.get(), most),
                    writer,
                    () -> faults.succeeded(number));
        } catch (FailureException e) {
            if (!writer.passedOn()) {
                writer.fail(trial.fail(e.failure()).failure());
            }
        } catch (RuntimeException e) {
            writer.fail(
                    trial.fail(Failure.of(Cause.INFRASTRUCTURE, Text.reason(e))).failure());
        } finally {
            writers.remove(writer);
            inFlight.remove(served);
            served.complete(true);
        }
    }

    private void forward(
            HttpExchange http,
            GatewayTarget target,
            Optional<Role> addressed,
            ObjectNode body,
            GatewayResponseWriter writer,
            Runnable succeeded) {
        WireRoute route = target.route();
        if (target.deployment() != null) {
            body.put("model", target.deployment());
        }
        ModelGateway.Upstream upstream = upstreams.get(route.wire());
        if (upstream == null) {
            throw new FailureException(
                    Cause.INFRASTRUCTURE,
                    "the request was refused unsent: " + Text.quote(route.model(body))
                            + " is not a model of the profile, and a bundle may ask no other");
        }
        Role role = route.role()
                .or(() -> addressed)
                .orElseGet(() -> upstream.provider().policy().roleOf(route.wire(), route.model(body)));
        ContextWindow room = role == Role.AGENT
                ? upstream.room()
                : ContextWindow.usual(upstream.provider().hosted());
        PreparedRequest request = PreparedRequest.of(
                        upstream.provider(), route, role, room, body, GatewayTarget.headers(http, upstream.provider()))
                .withQuery(target.query());
        writer.expect(request.streamed(), request.shape().addedUsage());
        try (ToolCallRecorder.Turn turn = tools.begin(route.toolOutputs(body))) {
            turn.called(chain.call(request, writer).calls());
        }
        writer.finish();
        if (!writer.gone() && !route.free()) {
            succeeded.run();
        }
    }

    /**
     * Call it when the program has done a goal. Requests already sent run to their end, and belong to that goal. It
     * fails if the program has not got past a provider's fault.
     */
    public void goalDone() {
        writers.stream()
                .flatMap(writer -> writer.holding().stream())
                .findFirst()
                .filter(held -> faults.first().isPresent())
                .ifPresent(trial::fail);
        awaitIdle();
        faults.first().ifPresent(trial::fail);
        tools.flush();
        chain.goalDone();
    }

    private void awaitIdle() {
        // An abort cancels each request. The grace is for one that is stuck on a client which does not read.
        var givenUp = new CompletableFuture<Boolean>();
        ModelCallContext.Subscription subscription =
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
