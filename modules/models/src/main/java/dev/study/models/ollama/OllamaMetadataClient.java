package dev.study.models.ollama;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.models.ollama.OllamaException.Code;
import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Calls Ollama's metadata endpoints for one check or unload, within limits on size and time.
 *
 * @param guard throws when the work must not go on. It is asked before, during and after each call
 * @param mask takes keys out of a reply that a refusal quotes
 */
record OllamaMetadataClient(
        URI url,
        Map<String, String> headers,
        MetadataBudget budget,
        Runnable guard,
        Consumer<Exchange> recorder,
        UnaryOperator<String> mask) {

    private static final int LARGEST = 1 << 20;
    private static final long WATCH_MILLIS = 20;

    /** A reply as far as it came, and why it is not whole. */
    private record Received(
            @Nullable Integer status, byte[] body, @Nullable String broken) {}

    JsonNode get(String path) {
        return get(path, budget.timeout());
    }

    JsonNode get(String path, Duration patience) {
        return call("GET", path, new byte[0], patience);
    }

    JsonNode post(String path, JsonNode body) {
        return call("POST", path, Json.bytes(body), budget.timeout());
    }

    void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        guard.run();
    }

    private JsonNode call(String method, String path, byte[] body, Duration patience) {
        guard.run();
        budget.admit(body.length);
        String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
        URI address = url.resolve(url.getRawPath().replaceFirst("/+$", "") + path + query);
        Map<String, String> sent = new HashMap<>(headers);
        sent.put("content-type", "application/json");
        long began = System.nanoTime();
        Received reply = await(
                new Transport.Request(method, address, sent, body),
                Math.min(TimeUnit.MILLISECONDS.convert(patience), budget.millisLeft()));
        Failure broken =
                reply.broken() == null ? null : new Failure(Cause.INFRASTRUCTURE, Role.METADATA, reply.broken(), null);
        recorder.accept(new Exchange(
                0,
                null,
                Role.METADATA,
                "ollama",
                path,
                Exchange.Body.of(body),
                reply.status(),
                Map.of(),
                Exchange.Body.of(reply.body()),
                List.of(reply.body().length),
                broken));
        guard.run();
        budget.settle(reply.body().length, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
        return read(path, reply);
    }

    private JsonNode read(String path, Received reply) {
        String text = new String(reply.body(), UTF_8);
        JsonNode json = Json.parseOrMissing(text);
        String flaw = reply.broken() != null
                ? mask.apply(reply.broken())
                : !Objects.equals(reply.status(), 200)
                        ? "answered HTTP " + reply.status() + ": " + Text.quote(mask.apply(text))
                        : json.isObject() ? null : "the reply is not a JSON object: " + Text.quote(mask.apply(text));
        if (flaw != null) {
            throw new OllamaException(Code.METADATA, path + ": " + flaw);
        }
        return json;
    }

    /** The request runs on a thread of its own, so that this one can watch the clock and the guard. */
    private Received await(Transport.Request request, long millis) {
        var ended = new CompletableFuture<Boolean>();
        int room = (int) Math.max(0, Math.min(LARGEST, budget.bytesLeft()));
        var task = new FutureTask<>(() -> fetch(request, room, ended));
        var thread = new Thread(task, "study-ollama-metadata");
        thread.setDaemon(true);
        thread.start();
        long began = System.nanoTime();
        try {
            while (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began) <= millis) {
                try {
                    return task.get(WATCH_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    guard.run();
                }
            }
            return new Received(0, new byte[0], "no whole reply came within " + millis + " ms");
        } catch (OllamaException | ExecutionException e) {
            return new Received(0, new byte[0], Text.reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OllamaException(Code.ABORTED, "the thread was interrupted");
        } finally {
            ended.complete(!task.isDone());
        }
    }

    private static Received fetch(Transport.Request request, int room, CompletableFuture<Boolean> givenUp) {
        try {
            Transport.Response response = Transport.standard()
                    .send(
                            request,
                            cancel -> givenUp.thenAccept(early -> {
                                if (early) {
                                    cancel.run();
                                }
                            }));
            try (InputStream in = response.body()) {
                byte[] body = in.readNBytes(room + 1);
                return new Received(
                        response.status(), body, body.length > room ? "the reply is larger than 1 MiB" : null);
            }
        } catch (Transport.NotConnectedException e) {
            return new Received(null, new byte[0], "cannot connect: " + Text.reason(e));
        } catch (IOException e) {
            return new Received(0, new byte[0], "lost the connection: " + Text.reason(e));
        }
    }
}
