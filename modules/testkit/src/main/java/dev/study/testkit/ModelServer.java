package dev.study.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A loopback server that answers from a script, for the faults that a real one cannot be made to show. */
public final class ModelServer implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    /** Test JVMs that run side by side begin far apart. */
    private static final AtomicLong NEXT_PORT =
            new AtomicLong(ProcessHandle.current().pid() * 7_919);

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Header names are in lower case. */
    public record Request(String path, Map<String, String> headers, String raw) {
        public JsonNode body() {
            return JSON.readTree(raw);
        }

        public String model() {
            return body().path("model").asString();
        }

        /** The text of the last message. */
        public String prompt() {
            JsonNode messages = body().path("messages");
            JsonNode content = messages.path(messages.size() - 1).path("content");
            return content.isString() ? content.stringValue() : JSON.writeValueAsString(content);
        }
    }

    public record Answer(int status, Map<String, String> headers, String body) {
        public static Answer ok(String body) {
            return new Answer(200, Map.of(), body);
        }

        public static Answer error(int status, String message) {
            return new Answer(
                    status,
                    Map.of("retry-after-ms", "1"),
                    "{\"error\":{\"message\":%s,\"type\":\"invalid_request_error\"}}"
                            .formatted(JSON.writeValueAsString(message)));
        }
    }

    /** May block, to play a slow server. It is interrupted when the server closes. */
    public interface Script {
        Answer answer(Request request) throws InterruptedException;
    }

    public ModelServer(Script script) {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 512);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", http -> {
            try (http) {
                Map<String, String> headers = new HashMap<>();
                http.getRequestHeaders()
                        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
                var request = new Request(
                        http.getRequestURI().toString(),
                        headers,
                        new String(http.getRequestBody().readAllBytes(), UTF_8));
                requests.add(request);
                Answer answer = script.answer(request);
                answer.headers().forEach(http.getResponseHeaders()::set);
                http.sendResponseHeaders(answer.status(), 0);
                http.getResponseBody().write(answer.body().getBytes(UTF_8));
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    /** Answers Q7 with A7. */
    public static Answer quiz(Request request) {
        return say(request, "A" + request.prompt().substring(1));
    }

    /** A whole reply in the request's wire and framing, of 20 tokens in and 40 out. */
    public static Answer say(Request request, String text) {
        String quoted = JSON.writeValueAsString(text);
        boolean streamed = request.body().path("stream").asBoolean(false);
        if (request.path().contains("/api/chat")) {
            return Answer.ok(
                    "{\"message\":{\"role\":\"assistant\",\"content\":%s},\"done\":true,\"done_reason\":\"stop\",\"prompt_eval_count\":20,\"eval_count\":40}\n"
                            .formatted(quoted));
        }
        if (request.path().contains("/v1/messages")) {
            return streamed
                    ? events(
                            "{\"type\":\"message_start\",\"message\":{\"usage\":{\"input_tokens\":20,\"output_tokens\":1}}}",
                            "{\"type\":\"content_block_delta\",\"index\":0,\"delta\":{\"type\":\"text_delta\",\"text\":%s}}"
                                    .formatted(quoted),
                            "{\"type\":\"message_delta\",\"delta\":{\"stop_reason\":\"end_turn\"},\"usage\":{\"output_tokens\":40}}",
                            "{\"type\":\"message_stop\"}")
                    : Answer.ok(
                            "{\"content\":[{\"type\":\"text\",\"text\":%s}],\"stop_reason\":\"end_turn\",\"usage\":{\"input_tokens\":20,\"output_tokens\":40}}"
                                    .formatted(quoted));
        }
        String usage = "\"usage\":{\"prompt_tokens\":20,\"completion_tokens\":40}";
        return streamed
                ? events(
                        "{\"choices\":[{\"index\":0,\"delta\":{\"content\":%s},\"finish_reason\":\"stop\"}]}"
                                .formatted(quoted),
                        "{\"choices\":[]," + usage + "}",
                        "[DONE]")
                : Answer.ok(
                        "{\"choices\":[{\"index\":0,\"message\":{\"role\":\"assistant\",\"content\":%s},\"finish_reason\":\"stop\"}],%s}"
                                .formatted(quoted, usage));
    }

    public static Answer events(String... data) {
        return new Answer(
                200,
                Map.of("content-type", "text/event-stream"),
                Stream.of(data).map(each -> "data: " + each + "\n\n").collect(Collectors.joining()));
    }

    /** Nothing listens there. The port lies below those that the system hands out, so no other test is given it meanwhile. */
    public static String closedAddress() {
        IOException taken = null;
        for (int tries = 0; tries < 100; tries++) {
            int port = 12_000 + (int) (NEXT_PORT.getAndIncrement() % 20_000);
            try (var socket = new ServerSocket(port, 1, InetAddress.getByName("127.0.0.1"))) {
                return "http://127.0.0.1:" + socket.getLocalPort();
            } catch (IOException e) {
                taken = e;
            }
        }
        throw new UncheckedIOException(taken);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** A study's line that declares this server as the provider {@code lab}. {@code more} is such as ", resends: 0". */
    public String provider(String wire, String more) {
        return "providers: {lab: {wire: %s, url: \"%s\"%s}}\n"
                .formatted(wire, url() + (wire.equals("openai") ? "/v1" : ""), more);
    }

    /** That line on the OpenAI wire, and an arm {@code a} on it. */
    public String arm() {
        return provider("openai", "") + "arms: {a: {model: lab/a}}\n";
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
