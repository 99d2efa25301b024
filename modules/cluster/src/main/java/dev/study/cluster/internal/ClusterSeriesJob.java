package dev.study.cluster.internal;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Progress;
import dev.study.core.Role;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.series.SeriesTotals;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Meter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of a job that runs trials. It keeps the series' budget and clock, merges the workers' rows,
 * and decides when the series ends.
 */
final class ClusterSeriesJob implements JobKind {
    private static final long PROGRESS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final StudyPlan plan;
    private final JobFolder job;
    private final Schedule schedule;
    private final SeriesTotals totals;
    private final Function<TrialId, StoredExchanges> recordings;
    private final JournalMerger merger;
    private final Control control;
    private final ClusterBudget budget;
    private final int earlier;

    /** For each trial that has been cut off in this run, the replies that it paid for. */
    private final Map<TrialId, List<Exchange>> paidFor = new HashMap<>();

    private final Map<TrialId, Failure> givenUp = new HashMap<>();
    private @Nullable Failure ending;
    private int answeredModels;

    // The series' clock stands still while no worker has a trial.
    private long worked;
    private long readAt = System.nanoTime();
    private long reportedAt = readAt;

    ClusterSeriesJob(
            StudyPlan plan,
            JobFolder job,
            SeriesTotals totals,
            Function<TrialId, StoredExchanges> recordings,
            JournalMerger merger,
            Control control) {
        this.plan = plan;
        this.job = job;
        this.schedule = plan.schedule();
        this.totals = totals;
        this.recordings = recordings;
        this.merger = merger;
        this.control = control;
        this.budget = new ClusterBudget(plan.bounds());
        this.earlier = totals.done();
        this.ending = totals.ending();
    }

    @Override
    public void writeInput(TrialId trial, BatchFolder folder) throws IOException {
        var input = new TrialJobSettings.Input(
                totals.starts(trial) + 1, recordings.apply(trial).resuming(paidFor.getOrDefault(trial, List.of())));
        if (!input.equals(TrialJobSettings.Input.FRESH)) {
            SharedJsonFiles.write(folder.input(trial), input);
        }
    }

    @Override
    public void collect(DispatchedBatch batch) throws IOException {
        merger.merge(batch.folder(), batch.status().worker(), millis(), this::inTurn, taken -> {
            TrialId trial = taken.trial();
            totals.addTrial(trial, schedule.indexOf(trial), taken.history(), plan.stopsOnFailure());
            if (taken.history().attempt() == null) {
                paidFor.computeIfAbsent(trial, unused -> new ArrayList<>()).addAll(taken.paidFor());
            } else {
                paidFor.remove(trial);
            }
        });
        budget.leave(batch);
        end(batch.status().ending());
        end(totals.ending());
    }

    private long inTurn(JournalRow start) {
        if (start.start() != totals.starts(start.trial()) + 1) {
            throw StudyException.custody("a worker started " + start.trial() + " out of turn");
        }
        return 0;
    }

    @Override
    public boolean finished(int index) {
        return totals.finished(index);
    }

    @Override
    public void giveUp(TrialId trial, String why) {
        givenUp.put(trial, Failure.of(Cause.INFRASTRUCTURE, why));
        end(plan.stopsOnFailure() ? givenUp.get(trial) : null);
    }

    @Override
    public void supervise(BatchDispatcher dispatcher, List<DispatchedBatch> running) throws IOException {
        long now = System.nanoTime();
        worked += running.isEmpty() ? 0 : now - readAt;
        readAt = now;
        running.forEach(batch -> end(batch.status().ending()));
        if (totals.answered().size() > answeredModels) {
            answeredModels = totals.answered().size();
            SharedJsonFiles.write(job.answered(), totals.answered());
        }
        Limits limits = plan.bounds().series();
        long elapsed = Amount.sum(totals.elapsed(), millis());
        Failure late = elapsed < limits.duration() ? null : Meter.deadline("Series", limits, elapsed, Role.AGENT);
        end(late);
        if (ending != null) {
            dispatcher.stop(late);
        }
        budget.lend(running, totals);
        if (now - reportedAt >= PROGRESS_NANOS) {
            reportedAt = now;
            SharedJsonFiles.write(job.clock(), elapsed);
            report(
                    running.stream().mapToInt(batch -> batch.status().done()).sum(),
                    running.stream()
                            .mapToInt(batch -> batch.status().failures())
                            .sum());
        }
    }

    private void end(@Nullable Failure cause) {
        ending = ending == null ? cause : ending;
    }

    /** Stores the trials that an ending leaves out, after all others. Returns whether every trial has its attempt. */
    boolean end(ResultFolder result) throws IOException {
        int left = 0;
        if (!control.draining() && totals.done() < schedule.size()) {
            try (var journal = new Journal(result, plan.declaration().secrets())) {
                for (int index = 0; index < schedule.size(); index++) {
                    if (!totals.finished(index)) {
                        TrialId trial = schedule.get(index);
                        totals.leaveOut(journal, plan, trial, requireNonNull(givenUp.getOrDefault(trial, ending)));
                        left++;
                    }
                }
            }
        }
        report(left, 0);
        return totals.done() + left == schedule.size();
    }

    private void report(int moreDone, int moreFailures) {
        Amount spent = totals.spent().plus(budget.settled());
        control.listener()
                .accept(new Progress(
                        totals.done() + moreDone - totals.heldBack(),
                        earlier - totals.heldBack(),
                        schedule.size() - totals.needless(),
                        totals.failures() + moreFailures,
                        spent.calls(),
                        spent.tokens(),
                        spent.usd(),
                        millis()));
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(worked);
    }
}
