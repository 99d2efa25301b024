package dev.study.core.internal.cluster;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.plan.Plan;
import dev.study.core.internal.series.Crew;
import dev.study.core.internal.series.Lease;
import dev.study.core.internal.series.StartedDrivers;
import dev.study.core.internal.series.Stock;
import dev.study.core.internal.series.TrialRun;
import dev.study.core.meter.Ask;
import dev.study.core.meter.LeasedMeter;
import dev.study.core.meter.Meter;
import dev.study.core.meter.TrialMeter;
import dev.study.core.meter.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a batch's trials as a local series would, under leases and into the batch's own segment. */
final class TrialWork implements Bench.Work {
    private final Plan plan;
    private final BatchFolder batch;
    private final String worker;
    private final List<LeasedMeter> budgets;
    private final List<LeasedStock> stocks;
    private final Lease lease;
    private final AtomicReference<Failure> ending = new AtomicReference<>();
    private volatile @Nullable TrialRun running;
    private volatile @Nullable Failure aborted;
    private boolean begun;

    TrialWork(Plan plan, BatchFolder batch, String worker) throws IOException {
        this.plan = plan;
        this.batch = batch;
        this.worker = worker;
        budgets = Budget.of(plan.bounds()).stream().map(LeasedMeter::new).toList();
        stocks = List.of(
                new LeasedStock(budgets.get(1).meter()),
                new LeasedStock(budgets.get(2).meter()));
        var journal = new Journal(batch.rows(), plan.declaration().secrets());
        lease = new Lease(budgets.get(0).meter(), journal, stocks.get(0), stocks.get(1), this::end, this::requireHeld);
    }

    @Override
    public Outcome perform(TrialId trial) throws IOException {
        TrialJob.Input input = Files.exists(batch.input(trial))
                ? Notes.read(batch.input(trial), TrialJob.Input.class)
                : TrialJob.Input.FRESH;
        Map<String, Object> where = new TreeMap<>(Map.of("worker", worker));
        Map<String, Object> host = begun ? Map.of() : StartedDrivers.host(plan);
        if (!host.isEmpty()) {
            where.put("host", host);
        }
        begun = true;
        var run = new TrialRun(plan, trial, input.start(), lease, input.recording());
        running = run;
        try {
            // After an abort the stocks refuse everything, which a new trial would take for a series limit.
            if (aborted != null) {
                return Outcome.CANCELLED;
            }
            return run.run(where)
                    .map(attempt -> attempt.completed() ? Outcome.COMPLETED : Outcome.FAILED)
                    .orElse(Outcome.CANCELLED);
        } finally {
            running = null;
        }
    }

    private void requireHeld() {
        if (!batch.held()) {
            abort(Crew.CANCELLED);
            throw new FailureException(Crew.CANCELLED);
        }
    }

    private void end(Failure cause) {
        if (cause.cause() != Cause.INTERRUPTED) {
            ending.compareAndSet(null, cause);
        }
    }

    @Override
    public void abort(Failure cause) {
        aborted = cause;
        TrialRun run = running;
        if (run != null) {
            run.abort(cause);
        }
        // A trial that the series' deadline ends still keeps its partial product, its evidence and its files.
        if (cause.cause() == Cause.INTERRUPTED) {
            stocks.forEach(stock -> stock.taker.stop(cause));
        }
    }

    @Override
    public void watch() {
        lease.journal().requireIntact();
        TrialRun run = running;
        if (run != null) {
            run.checkDeadlines();
        }
    }

    @Override
    public List<LeasedMeter> budgets() {
        return budgets;
    }

    @Override
    public @Nullable Failure ending() {
        return ending.get();
    }

    @Override
    public void close() throws IOException {
        lease.journal().close();
    }

    /** Stored bytes are leased as requests are: each item is one that settles at once, at its ceiling. */
    private final class LeasedStock implements Stock {
        private final Meter meter;
        private final TrialMeter taker;

        LeasedStock(Meter meter) {
            this.meter = meter;
            this.taker = meter.openTrial();
        }

        @Override
        public long used() {
            return meter.spent().bytes();
        }

        @Override
        public boolean take(long bytes) {
            TrialRun run = running;
            try {
                if (run != null) {
                    run.offTheClock(
                            () -> taker.admit(Ask.of(Role.AGENT, 0, bytes)).settle(Usage.UNKNOWN));
                }
                return true;
            } catch (FailureException refused) {
                return false;
            }
        }
    }
}
