package dev.study.process.internal.services;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a service, through its relay, whether it is ready. */
final class ReadinessProbe {
    private static final int ANSWER_MILLIS = 5_000;
    private static final int SILENCE_MILLIS = 1_000;

    private ReadinessProbe() {}

    /** Why it is not ready, if it is not. */
    static Optional<String> obstacle(int port, @Nullable String path) {
        try {
            return path == null ? connect(port) : get(port, path);
        } catch (IOException e) {
            return Optional.of("nothing answered on its port");
        }
    }

    private static Optional<String> get(int port, String path) throws IOException {
        var call = (HttpURLConnection) new URL("http", "127.0.0.1", port, path).openConnection(Proxy.NO_PROXY);
        try {
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout(ANSWER_MILLIS);
            call.setReadTimeout(ANSWER_MILLIS);
            call.setRequestProperty("Connection", "close");
            int status = call.getResponseCode();
            return status >= 200 && status < 400 ? Optional.empty() : Optional.of(path + " gave the status " + status);
        } finally {
            call.disconnect();
        }
    }

    /** The relay takes every call, and hangs up if nothing listens behind it. */
    private static Optional<String> connect(int port) throws IOException {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress("127.0.0.1", port), ANSWER_MILLIS);
            socket.setSoTimeout(SILENCE_MILLIS);
            return socket.getInputStream().read() < 0
                    ? Optional.of("nothing listened on the port that it was given")
                    : Optional.empty();
        } catch (SocketTimeoutException heldOpen) {
            return Optional.empty();
        }
    }
}
