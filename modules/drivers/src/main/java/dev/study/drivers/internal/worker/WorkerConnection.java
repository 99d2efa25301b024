package dev.study.drivers.internal.worker;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Study's side of the protocol with one worker. It numbers requests and matches answers to them. Study has one request
 * open at a time.
 */
final class WorkerConnection implements WorkerChannel.Listener, AutoCloseable {
    static final int MOST_OPEN = 256;
    private static final int LARGEST_REQUEST = 64 << 20;
    private static final Set<String> REQUESTS = Set.of("admit", "settle", "fail", "evidence");

    /** Deals with a worker's request, and gives {@code reply} its refusal or null, now or later. */
    interface RequestHandler {
        void handle(JsonNode request, Consumer<@Nullable Failure> reply);
    }

    private record PendingRequest(int id, CompletableFuture<JsonNode> answer) {}

    /** Completes when no more answers can come. Its first reason stands. */
    final CompletableFuture<Failure> broken = new CompletableFuture<>();

    private final String name;
    private final RequestHandler requests;
    private final CompletableFuture<WorkerChannel> channel = new CompletableFuture<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile PendingRequest asked =
            new PendingRequest(0, CompletableFuture.completedFuture(MissingNode.getInstance()));
    private long lastRequest;

    private WorkerConnection(String name, RequestHandler requests) {
        this.name = name;
        this.requests = requests;
    }

    /** Throws {@link FailureException} if the worker cannot be started. */
    static WorkerConnection start(String name, WorkerChannel.Starter starter, RequestHandler requests) {
        var connection = new WorkerConnection(name, requests);
        try {
            connection.channel.complete(starter.start(connection));
        } catch (IOException e) {
            throw new FailureException(Cause.INFRASTRUCTURE, name + " could not be run: " + Text.reason(e));
        }
        return connection;
    }

    WorkerChannel peer() {
        return channel.join();
    }

    CompletableFuture<JsonNode> ask(ObjectNode request) {
        var next = new PendingRequest(asked.id() + 1, new CompletableFuture<>());
        byte[] line = Json.bytes(request.put("id", next.id()));
        if (line.length > LARGEST_REQUEST) {
            throw new FailureException(
                    Cause.CAPACITY, name + " cannot be sent a frame of more than " + (LARGEST_REQUEST >> 20) + " MiB");
        }
        asked = next;
        peer().send(line, () -> {});
        return next.answer();
    }

    /** Whether the worker has answered all that it was asked, and can be asked more. */
    boolean idle() {
        return asked.answer().isDone() && !broken.isDone();
    }

    void cancel() {
        peer().send(Json.bytes(WorkerFrames.of("cancel").put("id", asked.id())), () -> {});
    }

    /** The failure that an answer states, if any. */
    Optional<Failure> failureIn(JsonNode answer) {
        try {
            return Optional.of(answer)
                    .filter(frame -> frame.hasNonNull("failure"))
                    .map(frame -> WorkerFrames.failure(frame.path("failure"), Role.AGENT));
        } catch (WorkerProtocolException violation) {
            return Optional.of(crash(String.valueOf(violation.getMessage())));
        }
    }

    Failure crash(String whatItDid) {
        return Failure.of(Cause.CRASH, name + " " + whatItDid);
    }

    @Override
    public void line(byte[] line) {
        try {
            if (!broken.isDone()) {
                take(WorkerFrames.parse(line));
            }
        } catch (WorkerProtocolException violation) {
            ended(Cause.CRASH, String.valueOf(violation.getMessage()));
        } catch (RuntimeException ours) {
            ended(Cause.INFRASTRUCTURE, "could not be served: " + Text.reason(ours));
        }
    }

    private void take(JsonNode frame) {
        String type = frame.path("type").stringValue();
        if (type.equals("answer")) {
            takeAnswer(frame);
        } else if (REQUESTS.contains(type)) {
            takeRequest(frame);
        } else {
            throw new WorkerProtocolException("sent a frame of the unknown type " + Text.quote(type));
        }
    }

    private void takeAnswer(JsonNode frame) {
        long id = WorkerFrames.count(frame, "id");
        if (!frame.has("value") && !frame.hasNonNull("failure")) {
            throw new WorkerProtocolException("sent an answer with neither a value nor a failure");
        }
        PendingRequest waiting = asked;
        if (id != waiting.id() || !waiting.answer().complete(frame)) {
            throw new WorkerProtocolException("answered request " + id + ", which is not open");
        }
    }

    private void takeRequest(JsonNode frame) {
        long id = WorkerFrames.count(frame, "id");
        if (id != ++lastRequest) {
            throw new WorkerProtocolException("gave a request the id " + id + " where " + lastRequest + " was next");
        }
        if (unanswered.incrementAndGet() > MOST_OPEN) {
            throw new WorkerProtocolException("had more than " + MOST_OPEN + " requests open");
        }
        requests.handle(frame, refusal -> {
            ObjectNode answer = WorkerFrames.of("answer").put("id", id);
            answer.set(refusal == null ? "value" : "failure", refusal == null ? null : Json.of(refusal));
            peer().send(Json.bytes(answer), unanswered::decrementAndGet);
        });
    }

    @Override
    public void ended(Cause cause, String how) {
        broken.complete(Failure.of(cause, name + " " + how));
    }

    @Override
    public void close() {
        ended(Cause.INTERRUPTED, "was stopped");
        peer().close();
    }
}
