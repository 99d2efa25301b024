package dev.study.models.internal.gateway;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.Route;
import dev.study.models.internal.wire.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/**
 * Serves the three wires on a loopback port, so that any program's model calls pass through its trial's chain. Each
 * trial has a prefix that cannot be guessed, and that dies with it.
 */
public final class Gateway implements AutoCloseable {
    static {
        // The JDK's server reads these once. Without the first, each streamed chunk waits 40 ms for an acknowledgement.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", "16384");
    }

    private static final Map<String, Route> ROUTES = Route.ALL.stream()
            .collect(Collectors.toMap(
                    route -> (route.wire() == Wire.OPENAI ? "/v1" : "") + route.path(), route -> route));

    private final Map<String, Tenant> tenants = new ConcurrentHashMap<>();
    private final SecureRandom random = new SecureRandom();
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "study-gateway");
        thread.setDaemon(true);
        return thread;
    });

    public Gateway() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 4096);
        } catch (IOException e) {
            throw StudyException.fault("cannot open the gateway on a loopback port: " + Text.reason(e));
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** Where one wire's requests go, and the room that they get there. */
    public record Upstream(Provider provider, Room room) {}

    /** Gives a trial its own address, until the tenant is closed. */
    public Tenant admit(Trial trial, Map<Wire, Upstream> upstreams, Secrets secrets) {
        byte[] bytes = new byte[16];
        random.nextBytes(bytes);
        String prefix = HexFormat.of().formatHex(bytes);
        String address = "http://127.0.0.1:" + server.getAddress().getPort() + "/" + prefix;
        var tenant = new Tenant(trial, upstreams, secrets, address, () -> tenants.remove(prefix));
        tenants.put(prefix, tenant);
        return tenant;
    }

    private void serve(HttpExchange http) {
        try (http) {
            String[] parts =
                    requireNonNullElse(http.getRequestURI().getRawPath(), "").split("/+", 3);
            Tenant tenant = parts.length < 3 ? null : tenants.get(parts[1]);
            Route route = parts.length < 3 ? null : ROUTES.get("/" + parts[2].replaceFirst("/$", ""));
            if (tenant == null) {
                Relay.refuse(
                        http,
                        route == null ? Wire.OPENAI : route.wire(),
                        404,
                        "this address belongs to no running trial");
            } else if (route == null || !http.getRequestMethod().equals("POST")) {
                Wire wire = parts[2].startsWith("api/")
                        ? Wire.OLLAMA
                        : parts[2].startsWith("v1/messages") ? Wire.ANTHROPIC : Wire.OPENAI;
                Relay.refuse(
                        http,
                        wire,
                        404,
                        "Study's gateway serves only POST " + String.join(", ", new TreeSet<>(ROUTES.keySet())));
            } else {
                tenant.serve(http, route);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
