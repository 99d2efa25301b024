package dev.study.models.internal.gateway;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A loopback HTTP proxy that serves every wire, so that any program's model calls pass through its trial's
 * {@link ModelCallChain}. Each trial has a path prefix that cannot be guessed, and that stops working when the trial
 * ends.
 */
public final class ModelGateway implements AutoCloseable {
    static {
        // The JDK's server reads these once. Without the first, each streamed chunk waits 40 ms for an acknowledgement.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", "16384");
    }

    private final Map<String, GatewaySession> sessions = new ConcurrentHashMap<>();
    private final SecureRandom random = new SecureRandom();
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "study-gateway");
        thread.setDaemon(true);
        return thread;
    });

    public ModelGateway() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 4096);
        } catch (IOException e) {
            throw StudyException.fault("cannot open the gateway on a loopback port: " + Text.reason(e));
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** The provider that one wire's requests go to, and the token limits that apply there. */
    public record Upstream(ModelProvider provider, ContextWindow room) {}

    /** Gives a trial its own address, until the session is closed. */
    public GatewaySession openSession(
            ModelCallContext trial, Map<WireProtocol, Upstream> upstreams, SecretRedactor secrets) {
        byte[] bytes = new byte[16];
        random.nextBytes(bytes);
        String prefix = HexFormat.of().formatHex(bytes);
        String address = "http://127.0.0.1:" + server.getAddress().getPort() + "/" + prefix;
        var session = new GatewaySession(trial, upstreams, secrets, address, () -> sessions.remove(prefix));
        sessions.put(prefix, session);
        return session;
    }

    private void serve(HttpExchange http) {
        try (http) {
            String[] parts =
                    requireNonNullElse(http.getRequestURI().getRawPath(), "").split("/+", 3);
            GatewaySession session = parts.length < 3 ? null : sessions.get(parts[1]);
            String rest = parts.length < 3 ? "" : parts[2].replaceFirst("/$", "");
            Optional<Role> role = GatewaySession.ROLES.stream()
                    .filter(each -> rest.startsWith(each + "/"))
                    .findFirst();
            String path = "/" + (role.isPresent() ? rest.replaceFirst("^\\w+/+", "") : rest);
            GatewayTarget target = GatewayTarget.of(http, path).orElse(null);
            WireProtocol wire = target == null
                    ? GatewayTarget.caller(http, path)
                    : target.route().wire();
            if (session == null) {
                GatewayResponseWriter.refuse(http, wire, 404, "this address belongs to no running trial");
            } else if (target == null) {
                String asked = Text.quote(http.getRequestMethod() + " " + path);
                GatewayResponseWriter.refuse(
                        http,
                        wire,
                        404,
                        "Study's gateway cannot meter " + asked
                                + ". It serves only chats, embeddings, rerank, compaction, token counts and lists of models");
            } else {
                session.serve(http, target, role);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
