package dev.study.adapter.internal;

import dev.study.adapter.TrialFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The requests that an adapter has sent to Study, until they are answered. Any thread may call it. */
final class PendingRequests {
    private final Consumer<byte[]> out;
    private final Map<Integer, CompletableFuture<ProtocolFrame>> waiting = new HashMap<>();
    private int lastId;
    private boolean ended;

    PendingRequests(Consumer<byte[]> out) {
        this.out = out;
    }

    /** Sends a request and waits for its answer. Returns its id. */
    int ask(ProtocolFrame request) {
        var answer = new CompletableFuture<ProtocolFrame>();
        synchronized (this) {
            if (ended) {
                throw gone();
            }
            // A value that is not JSON must not use up an id.
            byte[] bytes = request.with("id", lastId + 1).bytes();
            waiting.put(++lastId, answer);
            out.accept(bytes);
        }
        ProtocolFrame answered = answer.join();
        if (answered.get("failure") != null) {
            throw failure(answered.part("failure"));
        }
        return answered.id();
    }

    synchronized void send(byte[] frame) {
        out.accept(frame);
    }

    synchronized void answered(ProtocolFrame answer) {
        CompletableFuture<ProtocolFrame> asked = waiting.remove(answer.id());
        if (asked != null) {
            asked.complete(answer);
        }
    }

    synchronized void end() {
        ended = true;
        for (CompletableFuture<ProtocolFrame> asked : waiting.values()) {
            asked.complete(new ProtocolFrame().with("failure", members(gone())));
        }
        waiting.clear();
    }

    static Map<String, Object> members(TrialFailure failure) {
        return new ProtocolFrame()
                .with("cause", failure.kind())
                .with("message", failure.getMessage())
                .with("stop", failure.stop())
                .members;
    }

    private static TrialFailure failure(ProtocolFrame failure) {
        TrialFailure.Stop stop = null;
        if (failure.get("stop") != null) {
            ProtocolFrame reading = failure.part("stop");
            stop = new TrialFailure.Stop(
                    reading.text("layer"), reading.text("id"), (Number) reading.get("max"), (Number)
                            reading.get("consumed"));
        }
        return new TrialFailure(failure.text("cause"), failure.text("message"), stop);
    }

    private static TrialFailure gone() {
        return new TrialFailure("infrastructure", "the trial has ended");
    }
}
