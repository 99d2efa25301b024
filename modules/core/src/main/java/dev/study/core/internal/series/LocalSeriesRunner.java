package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.Progress;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.Journal;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Meter;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs a plan's unfinished trials on threads and watches their deadlines. If the series ends early, it stores the rest
 * as unexecuted.
 */
final class LocalSeriesRunner {
    private static final long WATCH_MILLIS = 20;
    private static final long PROGRESS_MILLIS = 200;

    private final StudyPlan plan;
    private final Path result;
    private final Schedule schedule;
    private final SeriesTotals totals;
    private final Function<TrialId, StoredExchanges> recordings;
    private final Control control;
    private final SeriesResources resources;
    private final Set<TrialRun> running = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Failure> ending = new AtomicReference<>();
    private final AtomicReference<Throwable> fault = new AtomicReference<>();
    private final AtomicInteger done;
    private final AtomicInteger failures;
    private final int earlier;
    private final long startedAt = System.nanoTime();
    private final OutageWatch outages;
    private final List<ConcurrencyGroup> groups;
    private final TrialQueue queue;

    LocalSeriesRunner(
            StudyPlan plan,
            Path result,
            Journal journal,
            SeriesTotals totals,
            Function<TrialId, StoredExchanges> recordings,
            Control control) {
        this.plan = plan;
        this.result = result;
        this.schedule = plan.schedule();
        this.totals = totals;
        this.recordings = recordings;
        this.control = control;
        var meter = new Meter(plan.bounds(), totals.spent, totals.elapsed, System::nanoTime);
        long bytes = plan.bounds().series().bytes();
        this.outages = new OutageWatch(model -> false);
        this.resources = new SeriesResources(
                meter,
                journal,
                new ByteQuota.Local(new AtomicLong(totals.productBytes), bytes),
                new ByteQuota.Local(new AtomicLong(totals.evidenceBytes), bytes),
                this::end,
                () -> {},
                outages);
        this.groups = ConcurrencyGroup.of(plan);
        Node series = plan.declaration().root().get("bounds").get("series");
        boolean limited = Stream.of("calls", "tokens", "usd").anyMatch(series::has);
        // A budget can run out in the middle of a conversation, so the cost of one is learnt before many begin.
        List<ConcurrencyGroup> unmeasured = groups.stream()
                .filter(group -> group.adaptive()
                        && (plan.user() != null || plan.scenarios().mostGoals() > 1))
                .toList();
        this.queue = new TrialQueue(schedule, totals.finished, meter, limited, unmeasured);
        this.earlier = totals.finished.cardinality();
        this.done = new AtomicInteger(earlier);
        this.failures = new AtomicInteger(totals.failures);
        this.ending.set(totals.ending);
    }

    /** Returns whether every trial now has its attempt. */
    boolean run() {
        List<ConcurrencyGroup> places = groups.stream()
                .flatMap(group ->
                        Collections.nCopies(Math.min(group.width(), schedule.size() - earlier), group).stream())
                .toList();
        var working = new CountDownLatch(places.size());
        for (int i = 0; i < places.size(); i++) {
            ConcurrencyGroup group = places.get(i);
            new Thread(() -> work(group, working), "study-trial-" + (i + 1)).start();
        }
        watch(working);
        resources.journal().requireIntact();
        Throwable broken = fault.get();
        if (broken instanceof OutOfMemoryError full) {
            throw full;
        }
        if (broken != null) {
            throw broken instanceof StudyException known
                    ? known
                    : new StudyException(StudyException.Code.FAULT, Text.reason(broken), broken);
        }
        outages.suspension().ifPresent(why -> {
            throw OutageWatch.stopped(why, "study resume " + ShellQuoting.path(result.toString()));
        });
        Failure cause = ending.get();
        if (cause != null && !control.draining()) {
            for (int index = queue.takeLeftOver(); index >= 0; index = queue.takeLeftOver()) {
                totals.leaveOut(resources.journal(), plan, schedule.get(index), cause);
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

    private void work(ConcurrencyGroup group, CountDownLatch working) {
        try {
            for (int index; (index = queue.take(group, this::mayStartAnother)) >= 0; ) {
                TrialId id = schedule.get(index);
                var trial = new TrialRun(plan, id, totals.starts(id) + 1, resources, recordings.apply(id));
                running.add(trial);
                try {
                    trial.run(Map.of()).ifPresent(attempt -> {
                        done.incrementAndGet();
                        failures.addAndGet(attempt.completed() ? 0 : 1);
                    });
                } finally {
                    running.remove(trial);
                    queue.ended(group);
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            fault.compareAndSet(null, e);
        } finally {
            working.countDown();
        }
    }

    /** It reads the clock itself, since a series may be resumed with no time left, before the watch has looked. */
    private boolean mayStartAnother() {
        resources.meter().overdue().ifPresent(this::end);
        return ending.get() == null
                && fault.get() == null
                && !control.draining()
                && outages.suspension().isEmpty();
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
            running.forEach(trial -> trial.abort(TrialExecutor.CANCELLED));
            return;
        }
        resources.journal().requireIntact();
        resources.meter().overdue().ifPresent(late -> {
            end(late);
            running.forEach(trial -> trial.abort(late));
        });
        running.forEach(TrialRun::checkDeadlines);
    }

    private void report() {
        Amount spent = resources.meter().spent();
        control.listener()
                .accept(new Progress(
                        done.get() - totals.heldBack(),
                        earlier - totals.heldBack(),
                        schedule.size() - totals.needless(),
                        failures.get(),
                        spent.calls(),
                        spent.tokens(),
                        spent.usd(),
                        elapsed(),
                        resources.meter().inFlight(),
                        outages.awaited()));
    }

    private long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
    }
}
