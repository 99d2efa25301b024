package dev.study.cluster.internal;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.series.ByteQuota;
import dev.study.core.internal.series.OutageWatch;
import dev.study.core.internal.series.SeriesResources;
import dev.study.core.internal.series.StartedDrivers;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.series.TrialRun;
import dev.study.core.internal.storage.Journal;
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
final class TrialBatchExecutor implements JobRuntime.BatchWork {
    private final StudyPlan plan;
    private final JobFolder job;
    private final BatchFolder batch;
    private final String worker;
    private final List<LeasedMeter> budgets;
    private final List<LeasedByteQuota> quotas;
    private final SeriesResources resources;
    private final AtomicReference<Failure> ending = new AtomicReference<>();
    private volatile @Nullable TrialRun running;
    private volatile @Nullable Failure aborted;
    private boolean begun;

    TrialBatchExecutor(StudyPlan plan, JobFolder job, BatchFolder batch, String worker) throws IOException {
        this.plan = plan;
        this.job = job;
        this.batch = batch;
        this.worker = worker;
        budgets = ClusterBudget.of(plan.bounds()).stream().map(LeasedMeter::new).toList();
        quotas = List.of(
                new LeasedByteQuota(budgets.get(1).meter()),
                new LeasedByteQuota(budgets.get(2).meter()));
        var journal = new Journal(batch.rows(), plan.declaration().secrets());
        resources = new SeriesResources(
                budgets.get(0).meter(),
                journal,
                quotas.get(0),
                quotas.get(1),
                this::end,
                this::requireHeld,
                new OutageWatch(this::answered));
    }

    @Override
    public Outcome perform(TrialId trial) throws IOException {
        TrialJobSettings.Input input = Files.exists(batch.input(trial))
                ? SharedJsonFiles.read(batch.input(trial), TrialJobSettings.Input.class)
                : TrialJobSettings.Input.FRESH;
        Map<String, Object> where = new TreeMap<>(Map.of("worker", worker));
        Map<String, Object> host = begun ? Map.of() : StartedDrivers.host(plan);
        if (!host.isEmpty()) {
            where.put("host", host);
        }
        begun = true;
        var run = new TrialRun(plan, trial, input.start(), resources, input.recording());
        running = run;
        try {
            // After an abort the byte quotas refuse everything, which a new trial would take for a series limit.
            if (aborted != null) {
                return Outcome.CANCELLED;
            }
            Outcome outcome = run.run(where)
                    .map(attempt -> attempt.completed() ? Outcome.COMPLETED : Outcome.FAILED)
                    .orElse(Outcome.CANCELLED);
            resources.outages().suspension().ifPresent(why -> {
                throw StudyException.fault(why);
            });
            return outcome;
        } finally {
            running = null;
        }
    }

    private boolean answered(String model) {
        return SharedJsonFiles.peek(job.answered(), String[].class)
                .filter(models -> List.of(models).contains(model))
                .isPresent();
    }

    private void requireHeld() {
        if (!batch.held()) {
            abort(TrialExecutor.CANCELLED);
            throw new FailureException(TrialExecutor.CANCELLED);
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
            quotas.forEach(quota -> quota.taker.stop(cause));
        }
    }

    @Override
    public void watch() {
        resources.journal().requireIntact();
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
        resources.journal().close();
    }

    /** Stored bytes are leased as requests are: each item is one that settles at once, at its ceiling. */
    private final class LeasedByteQuota implements ByteQuota {
        private final Meter meter;
        private final TrialMeter taker;

        LeasedByteQuota(Meter meter) {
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
