package dev.study.evaluator.internal.turn;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.internal.agent.AgentRunner;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.observe.EvaluationClock;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ProviderLifecycle;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Runs one agent turn at a time, each until its deadline, and keeps up the providers that the turns need. */
public final class TurnInvoker implements AutoCloseable {
    private static final long LOOK_MILLIS = 25;
    private static final long PATIENCE_MILLIS = 5_000;

    /** An answer, or why there is none. */
    record TurnResult(String answer, @Nullable Failure failure) {}

    /** What runs on a turn's own thread. */
    private interface AgentWork {
        String answer() throws IOException;
    }

    private final EvaluationWriter writer;
    private final SecretRedactor providerKeys;
    private final EvaluationClock clock;
    private final EvaluationUsage usage;
    private final HiddenPaths hidden;
    private final List<ProviderLifecycle> started = new ArrayList<>();
    private @Nullable ModelGateway gateway;

    /**
     * @param providerKeys all that is masked in a model's replies. A delivery's credentials are masked only as they are
     *     stored, since what an agent asks for must be done as it wrote it
     * @param hidden what no agent may see
     */
    public TurnInvoker(
            EvaluationWriter writer,
            SecretRedactor providerKeys,
            EvaluationClock clock,
            EvaluationUsage usage,
            HiddenPaths hidden) {
        this.writer = writer;
        this.providerKeys = providerKeys;
        this.clock = clock;
        this.usage = usage;
        this.hidden = hidden;
    }

    public void preflight(AgentSettings agents) throws ObservationRefusedException {
        try {
            for (AgentRunner runner : agents.runners()) {
                runner.preflight(hidden);
            }
        } catch (IOException e) {
            throw new ObservationRefusedException(ObservationRefusedException.Code.INFRASTRUCTURE, Text.reason(e));
        }
    }

    /** Tries each of the agents' models once, as turn 0, so that no work is done for a model that cannot answer. */
    public void tryModels(AgentSettings agents) throws ObservationRefusedException {
        Set<JsonNode> tried = new HashSet<>();
        var trial = new MeteredTurn(0, usage.share(3, clock.duration()), writer, usage, clock);
        try {
            for (AgentRunner runner : agents.runners()) {
                if (usage.invocationsLeft() > 0 && tried.add(runner.definition())) {
                    start(runner);
                    Failure failure = watch(
                                    () -> {
                                        runner.tryModel(
                                                runner.equals(agents.collector()) ? Role.AGENT : Role.JUDGE,
                                                trial,
                                                providerKeys);
                                        return "";
                                    },
                                    trial,
                                    clock.duration())
                            .failure();
                    clock.requireRunning();
                    // A limit is for the turns to meet: the declared checks may need no model.
                    if (failure != null && failure.cause() != Cause.CAPACITY) {
                        throw new ObservationRefusedException(
                                ObservationRefusedException.Code.INFRASTRUCTURE,
                                "the model was tried before any work, and failed: " + failure.message());
                    }
                }
            }
        } finally {
            trial.close();
        }
    }

    private void start(AgentRunner runner) throws ObservationRefusedException {
        try {
            for (ModelGateway.Upstream upstream : runner.upstreams().values()) {
                ProviderLifecycle lifecycle = upstream.provider().lifecycle();
                if (!started.contains(lifecycle)) {
                    started.add(lifecycle);
                    lifecycle.start(new Driver.RunContext(false, 1, new Control(), writer.root()));
                }
            }
        } catch (StudyException e) {
            throw new ObservationRefusedException(ObservationRefusedException.Code.INFRASTRUCTURE, e.getMessage());
        }
    }

    /**
     * Throws when the infrastructure or a provider failed, or the user stopped it.
     *
     * @param until the end of its window, on the clock
     */
    TurnResult invoke(AgentRunner runner, ActiveTurn.TurnSpec spec, AgentRequestHandler requestHandler, long until)
            throws ObservationRefusedException {
        start(runner);
        long window = until - clock.elapsed();
        if (usage.invocationsLeft() < 1 || window <= 0) {
            return new TurnResult(
                    "",
                    window <= 0
                            ? Failure.of(Cause.DEADLINE, "no time was left for it")
                            : Failure.of(Cause.CAPACITY, "budget.invocations is used up"));
        }
        clock.requireRunning();
        int number = usage.reserve();
        writer.append(
                "invocation",
                Json.object()
                        .put("turn", number)
                        .put("phase", spec.phase().toString())
                        .put("until", until));
        writer.writeJson("turns/" + number + "/index.json", spec.index().put("timeLeft", window));
        // A collector leaves a third for whoever must judge what it found.
        var trial = new MeteredTurn(number, usage.share(spec.phase().collects() ? 2 : 3, window), writer, usage, clock);
        var turn = new ActiveTurn(
                spec, requestHandler, () -> gateway().openSession(trial, runner.upstreams(), providerKeys));
        TurnResult result;
        clock.limit(until);
        try {
            result = watch(
                    () -> {
                        String answer = runner.runTurn(turn, trial, providerKeys, hidden);
                        turn.close();
                        return turn.resolve(answer);
                    },
                    trial,
                    until);
        } finally {
            trial.close();
            turn.close();
            clock.limit(Long.MAX_VALUE);
        }
        writer.writeText("turns/" + number + "/answer.txt", result.answer());
        writer.append(
                "turn",
                Json.object().put("turn", number).set("failure", Json.of(result).path("failure")));
        requestHandler.requireSound();
        Failure failure = result.failure();
        if (failure != null && (failure.cause() == Cause.INFRASTRUCTURE || failure.cause() == Cause.INTERRUPTED)) {
            throw new ObservationRefusedException(
                    failure.cause() == Cause.INTERRUPTED
                            ? ObservationRefusedException.Code.STOPPED
                            : ObservationRefusedException.Code.INFRASTRUCTURE,
                    failure.message());
        }
        return result;
    }

    private synchronized ModelGateway gateway() {
        if (gateway == null) {
            gateway = new ModelGateway();
        }
        return gateway;
    }

    private TurnResult watch(AgentWork work, MeteredTurn trial, long until) {
        var answer = new AtomicReference<>("");
        var thread = new Thread(() -> runAgent(work, trial, answer), "study-turn");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(
                (unused, error) -> trial.abort(Failure.of(Cause.INFRASTRUCTURE, Text.reason(error))));
        thread.start();
        boolean interrupted = false;
        while (thread.isAlive() && trial.failure().isEmpty()) {
            interrupted |= interruptedWaitingFor(thread, LOOK_MILLIS);
            if (interrupted || clock.stopped()) {
                trial.abort(Failure.of(Cause.INTERRUPTED, "the evaluation was stopped"));
            } else if (thread.isAlive() && clock.elapsed() >= until) {
                trial.abort(Failure.of(Cause.DEADLINE, "it ran out of time"));
            } else if (thread.isAlive()) {
                trial.overdue().ifPresent(trial::abort);
            }
        }
        Optional<Failure> failure = trial.failure();
        if (failure.isPresent()) {
            trial.abort(failure.get());
            // Requests and actions end by themselves now. An interrupt in the midst of storing one would lose it.
            interrupted |= interruptedWaitingFor(thread, 10 * LOOK_MILLIS);
            thread.interrupt();
            interrupted |= interruptedWaitingFor(thread, PATIENCE_MILLIS);
        }
        if (interrupted) {
            return new TurnResult("", Failure.of(Cause.INTERRUPTED, "the evaluation was stopped"));
        }
        return new TurnResult(writer.secrets().redact(String.valueOf(answer.get())), failure.orElse(null));
    }

    private static void runAgent(AgentWork work, MeteredTurn trial, AtomicReference<String> answer) {
        try {
            answer.set(work.answer());
        } catch (FailureException e) {
            trial.abort(e.failure());
        } catch (IOException e) {
            trial.abort(Failure.of(Cause.INFRASTRUCTURE, Text.reason(e)));
        }
    }

    /** The interrupt is kept on the clock, since a thread that has one set cannot write the record. */
    private boolean interruptedWaitingFor(Thread thread, long millis) {
        try {
            thread.join(millis);
            return false;
        } catch (InterruptedException e) {
            clock.noteInterrupt();
            return true;
        }
    }

    @Override
    public void close() throws ObservationRefusedException {
        if (gateway != null) {
            gateway.close();
        }
        String problem = null;
        for (ProviderLifecycle lifecycle : started) {
            try {
                lifecycle.finish();
            } catch (StudyException e) {
                problem = e.getMessage();
            }
        }
        if (problem != null) {
            throw new ObservationRefusedException(ObservationRefusedException.Code.INFRASTRUCTURE, problem);
        }
    }
}
