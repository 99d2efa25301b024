package dev.study.drivers.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One trial of a worker, from {@code open} to {@code close}. */
final class WorkerSession implements Session {
    private static final int PROTOCOL = 1;

    /** What a worker has, from a failure on, to end its work and close. */
    private static final long GRACE_MILLIS = 500;

    /**
     * What the trial has besides its worker.
     *
     * @param answered runs when the worker has answered or failed to, before that is judged
     * @param close runs once the worker has gone
     */
    record Surroundings(Runnable answered, Runnable close) {}

    private final Trial trial;
    private final Surroundings surroundings;
    private final TrialRequests requests;
    private final Conversation worker;
    private final CompletableFuture<Long> failedAt = new CompletableFuture<>();
    private final Trial.Subscription onStop;

    private WorkerSession(Trial trial, String name, Peer.Starter starter, Surroundings surroundings) {
        this.trial = trial;
        this.surroundings = surroundings;
        requests = new TrialRequests(trial);
        worker = Conversation.start(name, starter, requests);
        onStop = trial.onStop(() -> {
            worker.cancel();
            failedAt.complete(System.nanoTime());
        });
    }

    static Session open(Trial trial, String name, JsonNode settings, Peer.Starter starter, Surroundings surroundings) {
        Runnable undo = surroundings.close();
        try {
            var session = new WorkerSession(trial, name, starter, surroundings);
            undo = session::close;
            session.outsideGoal(Frames.of("open")
                    .put("protocol", PROTOCOL)
                    .put("trial", trial.id().toString())
                    .put("arm", trial.arm())
                    .set("settings", settings));
            undo = () -> {};
            return session;
        } catch (FailureException failed) {
            throw trial.fail(failed.failure());
        } finally {
            undo.run();
        }
    }

    @Override
    public JsonNode execute(Goal goal) {
        CompletableFuture<JsonNode> answer =
                worker.ask(Frames.of("execute").put("goal", goal.id()).set("input", goal.input()));
        Threads.await(Long.MAX_VALUE, answer, worker.broken, failedAt);
        return judge(answer);
    }

    /** No goal's clock runs here, so each of these has as long as a goal would. */
    private void outsideGoal(ObjectNode request) {
        Limits limits = trial.bounds().goal();
        CompletableFuture<JsonNode> answer = worker.ask(request);
        if (!Threads.await(limits.duration(), answer, worker.broken, failedAt)) {
            Failure late = Meter.deadline("Goal", limits, limits.duration(), Role.AGENT);
            String message = "no answer to " + request.path("type").stringValue() + ": " + late.message();
            throw trial.fail(new Failure(late.cause(), late.role(), message, late.stop()));
        }
        judge(answer);
    }

    private JsonNode judge(CompletableFuture<JsonNode> answer) {
        if (failedAt.isDone()) {
            Threads.await(
                    GRACE_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - failedAt.join()),
                    answer,
                    worker.broken);
        }
        JsonNode frame = answer.getNow(null);
        if (frame == null) {
            worker.close();
        }
        boolean leftWaiting = requests.waiting();
        surroundings.answered().run();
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
                outsideGoal(Frames.of("close"));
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
                surroundings.close().run();
            }
        }
    }
}
