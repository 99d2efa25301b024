package dev.study.evaluator.internal.turn;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.internal.agent.Agents;
import dev.study.evaluator.internal.agent.Player;
import dev.study.evaluator.internal.delivery.Hidden;
import dev.study.evaluator.internal.observe.Clock;
import dev.study.evaluator.internal.request.Refusal;
import dev.study.evaluator.internal.store.Ledger;
import dev.study.models.internal.gateway.Gateway;
import dev.study.models.internal.provider.Upkeep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs one turn at a time, each within its window, with the providers that they need kept up. */
public final class Invoker implements AutoCloseable {
    private static final long LOOK_MILLIS = 25;
    private static final long PATIENCE_MILLIS = 5_000;

    /** An answer, or why there is none. */
    record Said(String answer, @Nullable Failure failure) {}

    private final Ledger ledger;
    private final Clock clock;
    private final Tally tally;
    private final Hidden hidden;
    private final List<Upkeep> started = new ArrayList<>();
    private @Nullable Gateway gateway;

    /** @param hidden what no agent may see */
    public Invoker(Ledger ledger, Clock clock, Tally tally, Hidden hidden) {
        this.ledger = ledger;
        this.clock = clock;
        this.tally = tally;
        this.hidden = hidden;
    }

    public void preflight(Agents agents) throws Refusal {
        try {
            for (Player player : agents.players()) {
                player.preflight(hidden);
            }
        } catch (IOException e) {
            throw new Refusal(Refusal.Code.INFRASTRUCTURE, Text.reason(e));
        }
    }

    private void start(Player player) throws Refusal {
        try {
            for (Gateway.Upstream upstream : player.upstreams().values()) {
                Upkeep upkeep = upstream.provider().upkeep();
                if (!started.contains(upkeep)) {
                    started.add(upkeep);
                    upkeep.start(new Driver.Run(false, 1, new Control(), ledger.root()));
                }
            }
        } catch (StudyException e) {
            throw new Refusal(Refusal.Code.INFRASTRUCTURE, e.getMessage());
        }
    }

    /**
     * Throws when the rig or a provider failed, or the user stopped it.
     *
     * @param until the end of its window, on the clock
     */
    Said invoke(Player player, Desk.Brief brief, Channels channels, long until) throws Refusal {
        start(player);
        long window = until - clock.elapsed();
        if (tally.invocationsLeft() < 1 || window <= 0) {
            return new Said(
                    "",
                    window <= 0
                            ? Failure.of(Cause.DEADLINE, "no time was left for it")
                            : Failure.of(Cause.CAPACITY, "budget.invocations is used up"));
        }
        clock.requireRunning();
        int number = tally.reserve();
        ledger.append(
                "invocation",
                Json.object()
                        .put("turn", number)
                        .put("phase", brief.phase().toString())
                        .put("until", until));
        ledger.writeJson("turns/" + number + "/index.json", brief.index().put("timeLeft", window));
        // A collector leaves a third for whoever must judge what it found.
        var trial = new MeteredTurn(number, tally.share(brief.phase().collects() ? 2 : 3, window), ledger, tally);
        var desk = new Desk(brief, channels, () -> gateway().admit(trial, player.upstreams(), ledger.secrets()));
        Said said;
        clock.limit(until);
        try {
            said = watch(player, desk, trial, until);
        } finally {
            trial.close();
            desk.close();
            clock.limit(Long.MAX_VALUE);
        }
        ledger.writeText("turns/" + number + "/answer.txt", said.answer());
        ledger.append(
                "turn",
                Json.object().put("turn", number).set("failure", Json.of(said).path("failure")));
        channels.requireSound();
        Failure failure = said.failure();
        if (failure != null && (failure.cause() == Cause.INFRASTRUCTURE || failure.cause() == Cause.INTERRUPTED)) {
            throw new Refusal(
                    failure.cause() == Cause.INTERRUPTED ? Refusal.Code.STOPPED : Refusal.Code.INFRASTRUCTURE,
                    failure.message());
        }
        return said;
    }

    private synchronized Gateway gateway() {
        if (gateway == null) {
            gateway = new Gateway();
        }
        return gateway;
    }

    private Said watch(Player player, Desk desk, MeteredTurn trial, long until) {
        var answer = new AtomicReference<>("");
        var thread = new Thread(() -> play(player, desk, trial, answer), "study-turn");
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
            return new Said("", Failure.of(Cause.INTERRUPTED, "the evaluation was stopped"));
        }
        return new Said(ledger.secrets().redact(String.valueOf(answer.get())), failure.orElse(null));
    }

    private void play(Player player, Desk desk, MeteredTurn trial, AtomicReference<String> answer) {
        try {
            answer.set(player.play(desk, trial, ledger.secrets(), hidden));
            desk.close();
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
    public void close() throws Refusal {
        if (gateway != null) {
            gateway.close();
        }
        String problem = null;
        for (Upkeep upkeep : started) {
            try {
                upkeep.finish();
            } catch (StudyException e) {
                problem = e.getMessage();
            }
        }
        if (problem != null) {
            throw new Refusal(Refusal.Code.INFRASTRUCTURE, problem);
        }
    }
}
