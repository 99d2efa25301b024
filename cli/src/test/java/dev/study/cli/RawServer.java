package dev.study.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback server that writes a script's bytes as they are, for replies that pause, break off or were captured. */
final class RawServer implements AutoCloseable {
    /** The head of a reply that lasts until its connection closes. */
    static final String OK = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** May block. It is interrupted when the server closes. */
    interface Script {
        void answer(ModelServer.Request request, PrintStream out) throws IOException, InterruptedException;
    }

    RawServer(Script script) throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = socket.accept();
                    threads.execute(() -> serve(client, script));
                }
            } catch (IOException closed) {
                threads.shutdownNow();
            }
        });
    }

    private static void serve(Socket client, Script script) {
        try (client) {
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            String path = in.readLine().split(" ", -1)[1];
            Map<String, String> headers = new HashMap<>();
            for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
                String[] header = line.split(": ", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
            }
            var body = new StringBuilder();
            for (int left = Integer.parseInt(headers.get("content-length")); left > 0; left--) {
                body.append((char) in.read());
            }
            script.answer(
                    new ModelServer.Request(path, headers, body.toString()),
                    new PrintStream(client.getOutputStream(), true, UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    String url() {
        return "http://127.0.0.1:" + socket.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
