package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.Progress;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.driver.Recording;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.plan.Plan;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Meter;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Runs a plan's unfinished trials on threads, watches their deadlines, and stores those that an ending leaves out. */
final class Series {
    private static final long WATCH_MILLIS = 20;
    private static final long PROGRESS_MILLIS = 200;

    private final Plan plan;
    private final Schedule schedule;
    private final Ledger ledger;
    private final Function<TrialId, Recording> recordings;
    private final Control control;
    private final Lease lease;
    private final Set<TrialRun> running = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Failure> ending = new AtomicReference<>();
    private final AtomicReference<Throwable> fault = new AtomicReference<>();
    private final AtomicInteger done;
    private final AtomicInteger failures;
    private final int earlier;
    private final long startedAt = System.nanoTime();
    private int next;

    Series(Plan plan, Journal journal, Ledger ledger, Function<TrialId, Recording> recordings, Control control) {
        this.plan = plan;
        this.schedule = plan.schedule();
        this.ledger = ledger;
        this.recordings = recordings;
        this.control = control;
        var meter = new Meter(plan.bounds(), ledger.spent, ledger.elapsed, System::nanoTime);
        long bytes = plan.bounds().series().bytes();
        this.lease = new Lease(
                meter,
                journal,
                new Stock.Whole(new AtomicLong(ledger.productBytes), bytes),
                new Stock.Whole(new AtomicLong(ledger.evidenceBytes), bytes),
                this::end,
                () -> {});
        this.earlier = ledger.finished.cardinality();
        this.done = new AtomicInteger(earlier);
        this.failures = new AtomicInteger(ledger.failures);
        this.ending.set(ledger.ending);
    }

    /** Returns whether every trial now has its attempt. */
    boolean run() {
        int threads = Math.min(plan.definition().concurrency(), schedule.size() - earlier);
        var working = new CountDownLatch(threads);
        for (int i = 1; i <= threads; i++) {
            new Thread(() -> work(working), "study-trial-" + i).start();
        }
        watch(working);
        lease.journal().requireIntact();
        Throwable broken = fault.get();
        if (broken instanceof OutOfMemoryError full) {
            throw full;
        }
        if (broken != null) {
            throw broken instanceof StudyException known
                    ? known
                    : new StudyException(StudyException.Code.FAULT, Text.reason(broken), broken);
        }
        Failure cause = ending.get();
        if (cause != null && !control.draining()) {
            for (int index = take(); index >= 0; index = take()) {
                ledger.leaveOut(lease.journal(), plan, schedule.get(index), cause);
                done.incrementAndGet();
            }
        }
        report();
        return done.get() == schedule.size();
    }

    private void end(Failure cause) {
        if (cause.cause() != Cause.INTERRUPTED) {
            ending.compareAndSet(null, cause);
        }
    }

    private synchronized int take() {
        next = ledger.finished.nextClearBit(next);
        return next < schedule.size() ? next++ : -1;
    }

    private void work(CountDownLatch working) {
        try {
            while (mayStartAnother()) {
                int index = take();
                if (index < 0) {
                    return;
                }
                TrialId id = schedule.get(index);
                var trial = new TrialRun(plan, id, ledger.starts(id) + 1, lease, recordings.apply(id));
                running.add(trial);
                try {
                    trial.run(Map.of()).ifPresent(attempt -> {
                        done.incrementAndGet();
                        failures.addAndGet(attempt.completed() ? 0 : 1);
                    });
                } finally {
                    running.remove(trial);
                }
            }
        } catch (RuntimeException | Error e) {
            fault.compareAndSet(null, e);
        } finally {
            working.countDown();
        }
    }

    /** It reads the clock itself, since a series may be resumed with no time left, before the watch has looked. */
    private boolean mayStartAnother() {
        lease.meter().overdue().ifPresent(this::end);
        return ending.get() == null && fault.get() == null && !control.draining();
    }

    private void watch(CountDownLatch working) {
        boolean interrupted = false;
        long reportedAt = -PROGRESS_MILLIS;
        while (working.getCount() > 0) {
            try {
                if (working.await(WATCH_MILLIS, TimeUnit.MILLISECONDS)) {
                    break;
                }
                checkTrials();
                if (elapsed() - reportedAt >= PROGRESS_MILLIS) {
                    reportedAt = elapsed();
                    report();
                }
            } catch (InterruptedException e) {
                interrupted = true;
                control.cancel();
            } catch (RuntimeException e) {
                fault.compareAndSet(null, e);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void checkTrials() {
        if (control.cancelled() || fault.get() != null) {
            running.forEach(trial -> trial.abort(Crew.CANCELLED));
            return;
        }
        lease.journal().requireIntact();
        lease.meter().overdue().ifPresent(late -> {
            end(late);
            running.forEach(trial -> trial.abort(late));
        });
        running.forEach(TrialRun::checkDeadlines);
    }

    private void report() {
        Amount spent = lease.meter().spent();
        control.listener()
                .accept(new Progress(
                        done.get(),
                        earlier,
                        schedule.size(),
                        failures.get(),
                        spent.calls(),
                        spent.tokens(),
                        spent.usd(),
                        elapsed()));
    }

    private long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
    }
}
