package dev.study.drivers.internal.worker;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A worker that is started only to validate or grade. It has a folder of its own, and no meter, journal or gateway. */
final class OutOfTrialWorker implements AutoCloseable {
    private final ScratchFolder scratch;
    private final WorkerConnection worker;

    private OutOfTrialWorker(ScratchFolder scratch, WorkerConnection worker) {
        this.scratch = scratch;
        this.worker = worker;
    }

    /** Throws {@link FailureException} if it cannot be started. */
    static OutOfTrialWorker start(AdapterDriver adapter, AdapterDriver.Purpose purpose) {
        ScratchFolder scratch;
        try {
            scratch = ScratchFolder.create();
        } catch (IOException e) {
            throw new FailureException(Cause.INFRASTRUCTURE, "a working folder could not be made: " + Text.reason(e));
        }
        try {
            return new OutOfTrialWorker(
                    scratch,
                    WorkerConnection.start(
                            adapter.name(), listener -> adapter.start(purpose, scratch, listener), (request, reply) -> {
                                throw new WorkerProtocolException(
                                        "sent " + request.path("type").stringValue() + " outside a trial");
                            }));
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    /** The answer's value. Throws {@link FailureException} when there is none. */
    JsonNode ask(ObjectNode request, Duration time) {
        CompletableFuture<JsonNode> answer = worker.ask(request);
        if (!DaemonThreads.await(time.toMillis(), answer, worker.broken)) {
            throw new FailureException(Cause.DEADLINE, "it did not answer within " + time.toMillis() + " ms");
        }
        Optional<Failure> failure =
                answer.isDone() ? worker.failureIn(answer.join()) : Optional.of(worker.broken.join());
        if (failure.isPresent()) {
            // The folder is new each time, and its name would give each grading another id.
            String message = failure.get()
                    .message()
                    .replace(String.valueOf(scratch.work().getParent()), ".");
            throw new FailureException(failure.get().cause(), message);
        }
        return answer.join().path("value");
    }

    boolean usable() {
        return worker.idle();
    }

    @Override
    public void close() {
        try (scratch) {
            worker.close();
        }
    }
}
