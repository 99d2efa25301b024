package dev.study.core.internal.cluster;

import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.series.Crew;
import dev.study.core.meter.LeasedMeter;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A worker's hold on one batch: it does the trials on one thread, and on another keeps up with the coordinator. */
final class Shift {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long CALM_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final BatchFolder batch;
    private final Bench.Work work;
    private final String worker;
    private final Control control;
    private final BooleanSupplier coordinatorGone;
    private final long began = System.nanoTime();
    private final AtomicReference<Throwable> fault = new AtomicReference<>();
    private final AtomicInteger done = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private volatile long millis;
    private volatile Terms terms = Terms.WAIT;
    private volatile boolean revoked;
    private @Nullable Status reported;
    private long reportedAt = began;
    private long readAt = began;

    Shift(BatchFolder batch, Bench.Work work, String worker, Control control, BooleanSupplier coordinatorGone) {
        this.batch = batch;
        this.work = work;
        this.worker = worker;
        this.control = control;
        this.coordinatorGone = coordinatorGone;
    }

    /** Returns the fault that ended it, if one did. */
    Optional<Throwable> run() {
        while (terms.version() == 0 && mayStartAnother()) {
            keepUp();
            LockSupport.parkNanos(TICK_NANOS);
        }
        Thread tending = Thread.currentThread();
        var ended = new AtomicBoolean();
        Runnable trials = () -> {
            guarded(this::performAll);
            ended.set(true);
            LockSupport.unpark(tending);
        };
        new Thread(trials, "study-batch").start();
        while (!ended.get()) {
            keepUp();
            guarded(work::watch);
            abortion().ifPresent(work::abort);
            LockSupport.parkNanos(waiting() ? TICK_NANOS : 4 * TICK_NANOS);
            if (Thread.interrupted()) {
                revoked = true;
            }
        }
        guarded(work::close);
        report(status(Status.Stage.ENDED));
        return Optional.ofNullable(fault.get()).filter(unused -> !revoked);
    }

    private void performAll() throws IOException {
        long from = System.nanoTime();
        for (TrialId trial : batch.trials()) {
            // Trials that turn out slower than those before go back, for others to share.
            if (terms.version() == 0 || !mayStartAnother() || millis > 2 * Pace.BATCH_MILLIS || !batch.held()) {
                return;
            }
            Bench.Work.Outcome outcome = work.perform(trial);
            if (outcome == Bench.Work.Outcome.CANCELLED) {
                return;
            }
            failures.addAndGet(outcome == Bench.Work.Outcome.FAILED ? 1 : 0);
            millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - from);
            done.incrementAndGet();
        }
    }

    private boolean mayStartAnother() {
        return !revoked
                && !terms.drain()
                && !control.draining()
                && fault.get() == null
                && work.ending() == null
                && !coordinatorGone.getAsBoolean();
    }

    /** Without its coordinator a trial goes on for as long as its lease lasts. */
    private Optional<Failure> abortion() {
        boolean cancelled =
                revoked || control.cancelled() || fault.get() != null || (waiting() && coordinatorGone.getAsBoolean());
        return Optional.ofNullable(cancelled ? Crew.CANCELLED : terms.abort());
    }

    private boolean waiting() {
        return terms.version() == 0
                || work.budgets().stream().anyMatch(budget -> budget.standing().wanted() != null);
    }

    /** The store is read and written often only while one side waits for the other. */
    private void keepUp() {
        long now = System.nanoTime();
        boolean recalled = terms.grants().stream().anyMatch(LeasedMeter.Grant::recalled);
        if (now - readAt >= (waiting() || recalled ? Math.min(CALM_NANOS, (now - began) / 100) : CALM_NANOS / 2)) {
            readAt = now;
            Optional<Terms> read = Notes.peek(batch.terms(), Terms.class);
            read.filter(newer -> newer.version() > terms.version()).ifPresent(this::accept);
            if (read.isEmpty() && !batch.held()) {
                revoked = true;
            }
        }
        Status status = status(Status.Stage.RUNNING);
        Status last = reported;
        if (last == null
                || (!status.equals(last)
                        && (now - reportedAt >= 2 * CALM_NANOS
                                || recalled
                                || waiting()
                                || status.version() != last.version()
                                || status.ending() != null))) {
            reportedAt = now;
            report(status);
        }
    }

    private void accept(Terms newer) {
        for (int kind = 0; kind < newer.grants().size(); kind++) {
            work.budgets().get(kind).accept(newer.grants().get(kind));
        }
        terms = newer;
    }

    private Status status(Status.Stage stage) {
        Throwable broken = stage == Status.Stage.ENDED ? fault.get() : null;
        return new Status(
                stage,
                worker,
                terms.version(),
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began),
                work.budgets().stream().map(LeasedMeter::standing).toList(),
                done.get(),
                failures.get(),
                millis,
                work.ending(),
                broken == null ? null : Trouble.of(broken));
    }

    /** A worker that cannot report lets go, and is then taken for lost. */
    private void report(Status status) {
        try {
            Notes.write(batch.status(), status);
            reported = status;
        } catch (IOException gone) {
            revoked = true;
        }
    }

    private void guarded(Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | Error e) {
            fault.compareAndSet(null, e);
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
