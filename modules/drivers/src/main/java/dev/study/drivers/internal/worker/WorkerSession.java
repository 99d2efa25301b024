package dev.study.drivers.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One trial of a worker, from {@code open} to {@code close}. */
final class WorkerSession implements DriverSession {
    private static final int PROTOCOL = 1;

    /** What a worker has, from a failure on, to end its work and close. */
    private static final long GRACE_MILLIS = 500;

    /**
     * What the trial has besides its worker.
     *
     * @param answered runs when the worker has answered or failed to, before that is judged
     * @param close runs once the worker has gone
     */
    record TrialHooks(Runnable answered, Runnable close) {}

    private final TrialContext trial;
    private final TrialHooks hooks;
    private final WorkerRequestHandler requests;
    private final WorkerConnection worker;
    private final CompletableFuture<Long> failedAt = new CompletableFuture<>();
    private final ModelCallContext.Subscription onStop;

    private WorkerSession(TrialContext trial, String name, WorkerChannel.Starter starter, TrialHooks hooks) {
        this.trial = trial;
        this.hooks = hooks;
        requests = new WorkerRequestHandler(trial);
        worker = WorkerConnection.start(name, starter, requests);
        onStop = trial.onStop(() -> {
            worker.cancel();
            failedAt.complete(System.nanoTime());
        });
    }

    /** {@code told} holds the members of {@code open} that are the same for all the trials of an arm. */
    static DriverSession open(
            TrialContext trial, String name, ObjectNode told, WorkerChannel.Starter starter, TrialHooks hooks) {
        Runnable undo = hooks.close();
        try {
            var session = new WorkerSession(trial, name, starter, hooks);
            undo = session::close;
            session.outsideGoal(WorkerFrames.of("open")
                    .put("protocol", PROTOCOL)
                    .put("trial", trial.id().toString())
                    .put("arm", trial.arm())
                    .set("bounds", bounds(trial))
                    .setAll(told));
            undo = () -> {};
            return session;
        } catch (FailureException failed) {
            throw trial.fail(failed.failure());
        } finally {
            undo.run();
        }
    }

    private static JsonNode bounds(TrialContext trial) {
        JsonNode bounds = Json.of(trial.bounds().nested());
        bounds.forEach(scope -> ((ObjectNode) scope).removeNulls());
        return bounds;
    }

    @Override
    public JsonNode execute(Goal goal) {
        CompletableFuture<JsonNode> answer =
                worker.ask(WorkerFrames.of("execute").put("goal", goal.id()).set("input", goal.input()));
        DaemonThreads.await(Long.MAX_VALUE, answer, worker.broken, failedAt);
        try {
            JsonNode product = judge(answer);
            Optional<Failure> earlier = trial.failure();
            if (earlier.isEmpty()) {
                return product;
            }
            throw new FailureException(earlier.get());
        } catch (FailureException failed) {
            // What a worker hands over once its trial has failed is all that it had made by then.
            JsonNode frame = answer.getNow(Json.object());
            JsonNode partial = frame.path(frame.hasNonNull("failure") ? "partial" : "value");
            throw partial.isMissingNode() || partial.isNull()
                    ? failed
                    : new FailureException(failed.failure(), partial);
        }
    }

    /** No goal's clock runs here, so each of these has as long as a goal would. */
    private void outsideGoal(ObjectNode request) {
        Limits limits = trial.bounds().goal();
        CompletableFuture<JsonNode> answer = worker.ask(request);
        if (!DaemonThreads.await(limits.duration(), answer, worker.broken, failedAt)) {
            Failure late = Meter.deadline("Goal", limits, limits.duration(), Role.AGENT);
            String message = "no answer to " + request.path("type").stringValue() + ": " + late.message();
            throw trial.fail(new Failure(late.cause(), late.role(), message, late.stop()));
        }
        judge(answer);
    }

    private JsonNode judge(CompletableFuture<JsonNode> answer) {
        if (failedAt.isDone()) {
            DaemonThreads.await(
                    GRACE_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - failedAt.join()),
                    answer,
                    worker.broken);
        }
        JsonNode frame = answer.getNow(null);
        if (frame == null) {
            worker.close();
        }
        boolean leftWaiting = requests.waiting();
        hooks.answered().run();
        Optional<Failure> failure = frame == null ? Optional.of(worker.broken.join()) : worker.failureIn(frame);
        if (failure.isPresent()) {
            throw trial.fail(failure.get());
        }
        if (leftWaiting) {
            throw trial.fail(worker.crash("answered while it was still asking for a ticket"));
        }
        return requireNonNull(frame).path("value");
    }

    @Override
    public void close() {
        try (onStop;
                worker) {
            if (worker.idle() || trial.failure().isEmpty()) {
                outsideGoal(WorkerFrames.of("close"));
                worker.peer().awaitEnd().ifPresent(how -> trial.fail(worker.crash(how)));
            }
        } catch (FailureException failed) {
            trial.fail(failed.failure());
        } finally {
            requests.close();
            String stderr = worker.peer().stderr();
            try {
                if (!stderr.isEmpty()) {
                    trial.evidence("stderr", StringNode.valueOf(stderr));
                }
            } finally {
                hooks.close().run();
            }
        }
    }
}
