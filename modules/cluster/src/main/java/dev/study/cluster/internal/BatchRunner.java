package dev.study.cluster.internal;

import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.series.TrialExecutor;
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

/**
 * Runs one batch on a worker. One thread does the trials, and another reads the coordinator's lease and writes the
 * status.
 */
final class BatchRunner {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long CALM_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final BatchFolder batch;
    private final JobRuntime.BatchWork work;
    private final String worker;
    private final Control control;
    private final BooleanSupplier coordinatorGone;
    private final long began = System.nanoTime();
    private final AtomicReference<Throwable> fault = new AtomicReference<>();
    private final AtomicInteger done = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private volatile long millis;
    private volatile BatchLease batchLease = BatchLease.WAIT;
    private volatile boolean revoked;
    private @Nullable BatchStatus reported;
    private long reportedAt = began;
    private long readAt = began;

    BatchRunner(
            BatchFolder batch,
            JobRuntime.BatchWork work,
            String worker,
            Control control,
            BooleanSupplier coordinatorGone) {
        this.batch = batch;
        this.work = work;
        this.worker = worker;
        this.control = control;
        this.coordinatorGone = coordinatorGone;
    }

    /** Returns the fault that ended it, if one did. */
    Optional<Throwable> run() {
        while (batchLease.version() == 0 && mayStartAnother()) {
            syncWithCoordinator();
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
            syncWithCoordinator();
            guarded(work::watch);
            abortReason().ifPresent(work::abort);
            LockSupport.parkNanos(waiting() ? TICK_NANOS : 4 * TICK_NANOS);
            if (Thread.interrupted()) {
                revoked = true;
            }
        }
        guarded(work::close);
        report(status(BatchStatus.Stage.ENDED));
        return Optional.ofNullable(fault.get()).filter(unused -> !revoked);
    }

    private void performAll() throws IOException {
        long from = System.nanoTime();
        for (TrialId trial : batch.trials()) {
            // Trials that turn out slower than those before go back, for others to share.
            if (batchLease.version() == 0
                    || !mayStartAnother()
                    || millis > 2 * BatchSizer.BATCH_MILLIS
                    || !batch.held()) {
                return;
            }
            JobRuntime.BatchWork.Outcome outcome = work.perform(trial);
            if (outcome == JobRuntime.BatchWork.Outcome.CANCELLED) {
                return;
            }
            failures.addAndGet(outcome == JobRuntime.BatchWork.Outcome.FAILED ? 1 : 0);
            millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - from);
            done.incrementAndGet();
        }
    }

    private boolean mayStartAnother() {
        return !revoked
                && !batchLease.drain()
                && !control.draining()
                && fault.get() == null
                && work.ending() == null
                && !coordinatorGone.getAsBoolean();
    }

    /** Without its coordinator a trial goes on for as long as its lease lasts. */
    private Optional<Failure> abortReason() {
        boolean cancelled =
                revoked || control.cancelled() || fault.get() != null || (waiting() && coordinatorGone.getAsBoolean());
        return Optional.ofNullable(cancelled ? TrialExecutor.CANCELLED : batchLease.abort());
    }

    private boolean waiting() {
        return batchLease.version() == 0
                || work.budgets().stream().anyMatch(budget -> budget.standing().wanted() != null);
    }

    /** The store is read and written often only while one side waits for the other. */
    private void syncWithCoordinator() {
        long now = System.nanoTime();
        boolean recalled = batchLease.grants().stream().anyMatch(LeasedMeter.Grant::recalled);
        if (now - readAt >= (waiting() || recalled ? Math.min(CALM_NANOS, (now - began) / 100) : CALM_NANOS / 2)) {
            readAt = now;
            Optional<BatchLease> read = SharedJsonFiles.peek(batch.leaseFile(), BatchLease.class);
            read.filter(newer -> newer.version() > batchLease.version()).ifPresent(this::accept);
            if (read.isEmpty() && !batch.held()) {
                revoked = true;
            }
        }
        BatchStatus status = status(BatchStatus.Stage.RUNNING);
        BatchStatus last = reported;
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

    private void accept(BatchLease newer) {
        for (int kind = 0; kind < newer.grants().size(); kind++) {
            work.budgets().get(kind).accept(newer.grants().get(kind));
        }
        batchLease = newer;
    }

    private BatchStatus status(BatchStatus.Stage stage) {
        Throwable broken = stage == BatchStatus.Stage.ENDED ? fault.get() : null;
        return new BatchStatus(
                stage,
                worker,
                batchLease.version(),
                TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began),
                work.budgets().stream().map(LeasedMeter::standing).toList(),
                done.get(),
                failures.get(),
                millis,
                work.ending(),
                broken == null ? null : WorkerError.of(broken));
    }

    /** A worker that cannot report lets go, and is then taken for lost. */
    private void report(BatchStatus status) {
        try {
            SharedJsonFiles.write(batch.status(), status);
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
