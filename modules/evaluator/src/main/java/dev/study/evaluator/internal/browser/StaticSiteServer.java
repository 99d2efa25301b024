package dev.study.evaluator.internal.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLConnection;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Serves the files of a delivery that has no service, so that its pages have an origin like any other. */
public final class StaticSiteServer implements AutoCloseable {
    /** Browsers insist on these, and the JDK's table lacks some. */
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css",
            "js", "text/javascript",
            "mjs", "text/javascript",
            "json", "application/json",
            "wasm", "application/wasm");

    private static final int MOST_NOTED = 20;

    private final DeliverySnapshot artifact;
    private final Set<String> missingParts = new ConcurrentSkipListSet<>();
    private volatile boolean pageMissing;
    private final HttpServer server;
    private final UnixSocketFile socket;
    private final SandboxPortRelay relay;

    public StaticSiteServer(DeliverySnapshot artifact) throws IOException {
        this.artifact = artifact;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", this::answer);
        socket = UnixSocketFile.create();
        relay = SandboxPortRelay.outOf(socket, port());
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public UnixSocketFile socket() {
        return socket;
    }

    /** Whether the latest page that was asked for is no file of the delivery. */
    public boolean pageMissing() {
        return pageMissing;
    }

    /** The paths of the scripts and data that this page has asked for in vain. A server might have had them. */
    public List<String> missingParts() {
        return List.copyOf(missingParts);
    }

    private void note(HttpExchange exchange, boolean served) {
        String use = requireNonNullElse(exchange.getRequestHeaders().getFirst("Sec-Fetch-Dest"), "");
        if (use.equals("document")) {
            pageMissing = !served;
            missingParts.clear();
        } else if (!served && !use.equals("image") && !use.equals("font") && missingParts.size() < MOST_NOTED) {
            missingParts.add(exchange.getRequestURI().getRawPath());
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String asked = exchange.getRequestURI().getPath();
            String name = (asked.endsWith("/") ? asked + "index.html" : asked).substring(1);
            if (artifact.member(name + "/index.html").isPresent()) {
                // Without the slash, the page's relative links would start from the folder above.
                String query = exchange.getRequestURI().getRawQuery();
                exchange.getResponseHeaders()
                        .set("Location", exchange.getRequestURI().getRawPath() + (query == null ? "/" : "/?" + query));
                exchange.sendResponseHeaders(301, -1);
                return;
            }
            boolean found = artifact.member(name)
                    .filter(member -> member.kind() != DeliverySnapshot.Kind.FOLDER)
                    .isPresent();
            boolean served = found && exchange.getRequestMethod().equals("GET");
            note(exchange, served);
            if (!served) {
                byte[] words = "Not found".getBytes(UTF_8);
                exchange.sendResponseHeaders(404, words.length);
                exchange.getResponseBody().write(words);
                return;
            }
            String type = TYPES.getOrDefault(
                    name.substring(name.lastIndexOf('.') + 1),
                    requireNonNullElse(URLConnection.guessContentTypeFromName(name), "application/octet-stream"));
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(200, 0);
            Files.copy(artifact.root().resolve(name), exchange.getResponseBody());
        }
    }

    @Override
    public void close() {
        relay.close();
        server.stop(0);
        socket.close();
    }
}
