package dev.study.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** Reads one request from each connection, writes what no HTTP library would, and closes it. */
final class SocketServer implements AutoCloseable {
    final AtomicInteger requests = new AtomicInteger();
    private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getByName("127.0.0.1"));

    interface Script {
        void write(OutputStream out) throws IOException;
    }

    SocketServer(Script script) throws IOException {
        var thread = new Thread(() -> {
            while (!listener.isClosed()) {
                answer(script);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void answer(Script script) {
        try (Socket socket = listener.accept()) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            long length = in.lines()
                    .takeWhile(line -> !line.isEmpty())
                    .filter(line -> line.toLowerCase(Locale.ROOT).startsWith("content-length:"))
                    .mapToLong(line ->
                            Long.parseLong(line.substring(line.indexOf(':') + 1).strip()))
                    .sum();
            in.skip(length);
            requests.incrementAndGet();
            script.write(socket.getOutputStream());
        } catch (IOException | UncheckedIOException expected) {
            // The client hung up, or the test is over.
        }
    }

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
