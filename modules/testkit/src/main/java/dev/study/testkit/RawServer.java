package dev.study.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A loopback server that writes a script's bytes as they are, for replies that pause, break off or were captured. */
public final class RawServer implements AutoCloseable {
    /** The head of a reply that lasts until its connection closes. */
    public static final String OK = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

    public final AtomicInteger requests = new AtomicInteger();
    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** May block. It is interrupted when the server closes. */
    public interface Script {
        void answer(ModelServer.Request request, Reply out) throws IOException, InterruptedException;
    }

    /** Where a script writes. Writing fails once the client has hung up, which ends an endless script. */
    public record Reply(OutputStream socket) {
        public void write(byte[] bytes) throws IOException {
            socket.write(bytes);
        }

        public void print(Object text) throws IOException {
            write(text.toString().getBytes(UTF_8));
        }
    }

    /** Gives every request one answer, which need not be text. */
    public static RawServer answering(int status, byte[] body) throws IOException {
        return new RawServer((request, out) -> {
            out.print(OK.replace("200", String.valueOf(status)));
            out.write(body);
        });
    }

    public RawServer(Script script) throws IOException {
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

    private void serve(Socket client, Script script) {
        try (client) {
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            String path = in.readLine().split(" ", -1)[1];
            Map<String, String> headers = new HashMap<>();
            for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
                String[] header = line.split(": ", 2);
                headers.put(header[0].toLowerCase(Locale.ROOT), header[1]);
            }
            var body = new StringBuilder();
            for (int left = Integer.parseInt(headers.getOrDefault("content-length", "0")); left > 0; left--) {
                body.append((char) in.read());
            }
            requests.incrementAndGet();
            script.answer(new ModelServer.Request(path, headers, body.toString()), new Reply(client.getOutputStream()));
        } catch (IOException hungUp) {
            // A client that gives up is part of many tests.
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    public String url() {
        return "http://127.0.0.1:" + socket.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
