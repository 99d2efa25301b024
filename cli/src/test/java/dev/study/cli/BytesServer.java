package dev.study.cli;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** A loopback server whose one answer need not be text. */
final class BytesServer implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    BytesServer(int status, byte[] body) throws IOException {
        server.createContext("/", http -> {
            try (http) {
                http.getRequestBody().readAllBytes();
                http.sendResponseHeaders(status, body.length);
                http.getResponseBody().write(body);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
