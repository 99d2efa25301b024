package dev.study.models.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OkHttpTransportTest {
    private final Transport transport = new OkHttpTransport();
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Semaphore closed = new Semaphore(0);

    /** The connection on which each request came. */
    private final List<Socket> arrivals = new CopyOnWriteArrayList<>();

    OkHttpTransportTest() throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = server.accept();
                    threads.execute(() -> serve(client));
                }
            } catch (IOException over) {
                threads.shutdownNow();
            }
        });
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void aConnectionIsNotUsedAgainAfterAServersFault() throws IOException {
        for (String order : List.of("200", "200", "500", "200")) {
            assertThat(send(order)).isEqualTo(order);
        }

        assertThat(arrivals).hasSize(4);
        assertThat(arrivals.get(3)).isNotSameAs(arrivals.get(2));
    }

    @Test
    void aServerThatClosesAfterEachReplyWithoutSayingSoGetsEachRequestOnce() throws Exception {
        for (int i = 0; i < 5; i++) {
            assertThat(send("200 close")).isEqualTo("200");
            closed.acquire();
        }

        assertThat(arrivals).hasSize(5);
    }

    @Test
    void aServerThatClosesAfterItsStreamsAloneLosesNoRequest() throws Exception {
        for (String order : List.of("200", "200", "200 stream close")) {
            send(order);
        }
        closed.acquire();

        assertThat(send("200")).isEqualTo("200");
        assertThat(arrivals).hasSize(4);
    }

    @Test
    void aConnectionThatStaysOpenIsUsedAgain() throws IOException {
        for (int i = 0; i < 20; i++) {
            assertThat(send("200")).isEqualTo("200");
        }

        assertThat(arrivals.stream().distinct().count()).isLessThan(10);
    }

    /** An order is the status to answer with, which is also the reply's body, and whether to close then. */
    private String send(String order) throws IOException {
        URI url = URI.create("http://127.0.0.1:" + server.getLocalPort());
        var request = new Transport.Request("POST", url, Map.of(), (order + "\n").getBytes(UTF_8));
        try (InputStream body = transport.send(request, cancel -> {}).body()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private void serve(Socket client) {
        try (client) {
            var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.isEmpty()) {
                    String order = in.readLine();
                    String status = order.substring(0, 3);
                    String type = order.contains("stream") ? "text/event-stream" : "application/json";
                    arrivals.add(client);
                    client.getOutputStream()
                            .write(("HTTP/1.1 " + status + " X\r\nContent-Type: " + type
                                            + "\r\nContent-Length: 3\r\n\r\n" + status)
                                    .getBytes(UTF_8));
                    if (order.endsWith("close")) {
                        break;
                    }
                }
            }
        } catch (IOException hungUp) {
            // The pool drops its connections when it likes.
        }
        closed.release();
    }
}
