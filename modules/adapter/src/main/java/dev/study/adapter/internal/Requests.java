package dev.study.adapter.internal;

import dev.study.adapter.TrialFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What an adapter has asked of Study and is waiting for. Any thread may call it. */
final class Requests {
    private final Consumer<byte[]> out;
    private final Map<Integer, CompletableFuture<Frame>> waiting = new HashMap<>();
    private int lastId;
    private boolean ended;

    Requests(Consumer<byte[]> out) {
        this.out = out;
    }

    /** Sends a request and waits for its answer. Returns its id. */
    int ask(Frame request) {
        var answer = new CompletableFuture<Frame>();
        synchronized (this) {
            if (ended) {
                throw gone();
            }
            // A value that is not JSON must not use up an id.
            byte[] bytes = request.with("id", lastId + 1).bytes();
            waiting.put(++lastId, answer);
            out.accept(bytes);
        }
        Frame answered = answer.join();
        if (answered.get("failure") != null) {
            throw failure(answered.part("failure"));
        }
        return answered.id();
    }

    synchronized void send(byte[] frame) {
        out.accept(frame);
    }

    synchronized void answered(Frame answer) {
        CompletableFuture<Frame> asked = waiting.remove(answer.id());
        if (asked != null) {
            asked.complete(answer);
        }
    }

    synchronized void end() {
        ended = true;
        for (CompletableFuture<Frame> asked : waiting.values()) {
            asked.complete(new Frame().with("failure", members(gone())));
        }
        waiting.clear();
    }

    static Map<String, Object> members(TrialFailure failure) {
        return new Frame()
                .with("cause", failure.kind())
                .with("message", failure.getMessage())
                .with("stop", failure.stop())
                .members;
    }

    private static TrialFailure failure(Frame failure) {
        TrialFailure.Stop stop = null;
        if (failure.get("stop") != null) {
            Frame reading = failure.part("stop");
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
