package dev.study.models.internal;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.TrialMeter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A trial of one goal, on a real meter, that keeps in memory what it is told. */
public final class FakeModelCallContext implements ModelCallContext, TrialMeter.Listener {
    public static final Limits REQUEST = new Limits(60_000, 1, 100_000, 100_000, null);

    /** Each {@code admit}, {@code record} and {@code settle}, in order. */
    public final List<String> steps = new CopyOnWriteArrayList<>();

    public final List<Admission> admissions = new CopyOnWriteArrayList<>();
    public final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
    public final List<Settlement> settlements = new CopyOnWriteArrayList<>();
    public final List<JsonNode> evidenceRows = new CopyOnWriteArrayList<>();
    public volatile StoredExchanges stored = StoredExchanges.NONE;
    public volatile boolean patient;
    public volatile boolean seriesEnded;
    public volatile boolean hasDiverged;

    private final Bounds bounds;
    private final TrialMeter meter;
    private final CompletableFuture<Failure> stopped = new CompletableFuture<>();
    private final CompletableFuture<Failure> aborted = new CompletableFuture<>();

    /** A trial that may make so many calls. */
    public FakeModelCallContext(long calls) {
        var trial = new Limits(600_000, calls, 10_000_000, 10_000_000, null);
        bounds = new Bounds(REQUEST, trial, trial, trial);
        meter = new Meter(bounds).openTrial(this);
    }

    public void abort(Failure failure) {
        aborted.complete(fail(failure).failure());
    }

    @Override
    public Bounds bounds() {
        return bounds;
    }

    @Override
    public boolean waitsOutOutages() {
        return patient;
    }

    @Override
    public long timeLeft() {
        return meter.timeLeft();
    }

    @Override
    public void ifLastGoal(Runnable check) {
        check.run();
    }

    @Override
    public Ticket admit(Ask ask) {
        try {
            return meter.admit(ask);
        } catch (FailureException refused) {
            throw fail(refused.failure());
        }
    }

    @Override
    public Optional<Failure> refusal(Ask ask) {
        return meter.refusal(ask);
    }

    @Override
    public void admitted(Admission admission) {
        steps.add("admit");
        admissions.add(admission);
    }

    @Override
    public void record(Exchange exchange) {
        steps.add("record");
        exchanges.add(exchange);
    }

    @Override
    public void settled(Settlement settlement) {
        steps.add("settle");
        settlements.add(settlement);
    }

    @Override
    public void evidence(String event, JsonNode value) {
        evidenceRows.add(value);
    }

    @Override
    public StoredExchanges recording() {
        return stored;
    }

    @Override
    public void diverged() {
        hasDiverged = true;
    }

    @Override
    public FailureException fail(Failure failure) {
        stopped.complete(failure);
        meter.stop(stopped.join());
        return new FailureException(stopped.join());
    }

    @Override
    public FailureException endSeries(Failure failure) {
        seriesEnded = true;
        return fail(failure);
    }

    @Override
    public Optional<Failure> failure() {
        return stopped.isDone() ? Optional.of(stopped.join()) : Optional.empty();
    }

    @Override
    public Subscription onStop(Runnable action) {
        return when(stopped, action);
    }

    @Override
    public Subscription onAbort(Runnable action) {
        return when(aborted, action);
    }

    private static Subscription when(CompletableFuture<Failure> event, Runnable action) {
        CompletableFuture<Void> pending = event.thenRun(action);
        return () -> pending.cancel(false);
    }
}
