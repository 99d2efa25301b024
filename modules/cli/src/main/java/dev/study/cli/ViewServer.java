package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.study.cli.viewer.ViewerRoutes;
import dev.study.core.StudyException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Serves the viewer on the loopback address. The token is in every path, since a cookie would also go to each other
 * server on this machine.
 */
final class ViewServer implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 64 * 1024;

    private final ViewerRoutes viewer;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String prefix;

    /** Port 0 is any free one. */
    ViewServer(List<Path> roots, int port) {
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        byte[] token = new byte[16];
        new SecureRandom().nextBytes(token);
        prefix = "/" + HexFormat.of().formatHex(token) + "/";
        viewer = new ViewerRoutes(roots);
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        } catch (IOException | IllegalArgumentException e) {
            throw StudyException.config("cannot listen on port " + port + ": " + Text.reason(e)
                    + "\n  fix: leave out --port, or name another");
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                send(exchange, answer(exchange));
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + prefix;
    }

    private ViewerRoutes.ViewerResponse answer(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getRequestHeaders();
        int port = server.getAddress().getPort();
        String host = requireNonNullElse(headers.getFirst("Host"), "");
        // Another site's name can be made to resolve to this address, and then only Host tells.
        if (!host.equals("127.0.0.1:" + port) && !host.equals("localhost:" + port)) {
            return refusal(403, "This viewer answers only as 127.0.0.1:" + port + ".");
        }
        boolean writes = exchange.getRequestMethod().equals("POST");
        String origin = headers.getFirst("Origin");
        if (origin == null ? writes : !origin.equals("http://" + host)) {
            return refusal(403, "This viewer answers only its own pages.");
        }
        String path = requireNonNullElse(exchange.getRequestURI().getPath(), "");
        String given = path.substring(0, Math.min(path.length(), prefix.length()));
        if (!MessageDigest.isEqual(given.getBytes(UTF_8), prefix.getBytes(UTF_8))) {
            return refusal(403, "Open the whole address that study view printed.");
        }
        if (!writes && !exchange.getRequestMethod().equals("GET")) {
            return refusal(405, "This viewer takes GET and POST.");
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            return refusal(413, "A request holds at most 64 KiB.");
        }
        Map<String, String> asked = new HashMap<>();
        String form = writes
                ? new String(body, UTF_8)
                : requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        try {
            Stream.of(form.split("&", -1))
                    .map(pair -> pair.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> asked.put(pair[0], URLDecoder.decode(pair[1], UTF_8)));
        } catch (IllegalArgumentException e) {
            return refusal(400, "The request's parameters are not form-encoded.");
        }
        return viewer.answer(writes, path.substring(prefix.length()), name -> asked.getOrDefault(name, ""));
    }

    private static ViewerRoutes.ViewerResponse refusal(int status, String why) {
        return new ViewerRoutes.ViewerResponse(status, ViewerRoutes.Kind.TEXT, why);
    }

    private static void send(HttpExchange exchange, ViewerRoutes.ViewerResponse answer) throws IOException {
        String type = switch (answer.kind()) {
            case PAGE, STORED_PAGE -> "text/html";
            case JSON -> "application/json";
            case TEXT -> "text/plain";
        };
        Headers headers = exchange.getResponseHeaders();
        headers.set("Content-Type", type + "; charset=utf-8");
        // A page that was made just now carries the rest of its policy itself.
        headers.set(
                "Content-Security-Policy",
                "frame-ancestors 'none'"
                        + (answer.kind() == ViewerRoutes.Kind.PAGE
                                ? ""
                                : "; sandbox; default-src 'none'; style-src 'unsafe-inline'"));
        headers.set("X-Content-Type-Options", "nosniff");
        headers.set("Referrer-Policy", "same-origin");
        headers.set("Cache-Control", "no-store");
        byte[] body = answer.body().getBytes(UTF_8);
        boolean bare = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(answer.status(), bare ? -1 : body.length);
        if (!bare) {
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        viewer.close();
    }
}
