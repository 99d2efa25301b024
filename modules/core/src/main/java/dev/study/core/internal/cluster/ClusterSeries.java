package dev.study.core.internal.cluster;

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
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.custody.Row;
import dev.study.core.internal.driver.Recording;
import dev.study.core.internal.plan.Plan;
import dev.study.core.internal.series.Ledger;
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

/** The rules of a series whose trials run elsewhere: its one budget, its clock, and what ends it. */
final class ClusterSeries implements Errand {
    private static final long PROGRESS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Plan plan;
    private final JobFolder job;
    private final Schedule schedule;
    private final Ledger ledger;
    private final Function<TrialId, Recording> recordings;
    private final Intake intake;
    private final Control control;
    private final Budget budget;
    private final int earlier;

    /** For each trial that has been cut off in this run, the replies that it paid for. */
    private final Map<TrialId, List<Exchange>> paidFor = new HashMap<>();

    private final Map<TrialId, Failure> givenUp = new HashMap<>();
    private @Nullable Failure ending;

    // The series' clock stands still while no worker has a trial.
    private long worked;
    private long readAt = System.nanoTime();
    private long reportedAt = readAt;

    ClusterSeries(
            Plan plan,
            JobFolder job,
            Ledger ledger,
            Function<TrialId, Recording> recordings,
            Intake intake,
            Control control) {
        this.plan = plan;
        this.job = job;
        this.schedule = plan.schedule();
        this.ledger = ledger;
        this.recordings = recordings;
        this.intake = intake;
        this.control = control;
        this.budget = new Budget(plan.bounds());
        this.earlier = ledger.done();
        this.ending = ledger.ending();
    }

    @Override
    public void pack(TrialId trial, BatchFolder folder) throws IOException {
        Recording stored = recordings.apply(trial);
        List<Exchange> resumed = new ArrayList<>(stored.resumed());
        resumed.addAll(paidFor.getOrDefault(trial, List.of()));
        var input =
                new TrialJob.Input(ledger.starts(trial) + 1, new Recording(resumed, stored.replayed(), stored.live()));
        if (!input.equals(TrialJob.Input.FRESH)) {
            Notes.write(folder.input(trial), input);
        }
    }

    @Override
    public void collect(Batch batch) throws IOException {
        intake.take(batch.folder(), batch.status().worker(), millis(), this::inTurn, taken -> {
            TrialId trial = taken.trial();
            ledger.enter(trial, schedule.indexOf(trial), taken.history(), plan.stopsOnFailure());
            if (taken.history().attempt() == null) {
                paidFor.computeIfAbsent(trial, unused -> new ArrayList<>()).addAll(taken.paidFor());
            } else {
                paidFor.remove(trial);
            }
        });
        budget.leave(batch);
        end(batch.status().ending());
        end(ledger.ending());
    }

    private long inTurn(Row start) {
        if (start.start() != ledger.starts(start.trial()) + 1) {
            throw StudyException.custody("a worker started " + start.trial() + " out of turn");
        }
        return 0;
    }

    @Override
    public boolean finished(int index) {
        return ledger.finished(index);
    }

    @Override
    public void giveUp(TrialId trial, String why) {
        givenUp.put(trial, Failure.of(Cause.INFRASTRUCTURE, why));
        end(plan.stopsOnFailure() ? givenUp.get(trial) : null);
    }

    @Override
    public void tend(Dispatcher dispatcher, List<Batch> running) throws IOException {
        long now = System.nanoTime();
        worked += running.isEmpty() ? 0 : now - readAt;
        readAt = now;
        running.forEach(batch -> end(batch.status().ending()));
        Limits limits = plan.bounds().series();
        long elapsed = Amount.sum(ledger.elapsed(), millis());
        Failure late = elapsed < limits.duration() ? null : Meter.deadline("Series", limits, elapsed, Role.AGENT);
        end(late);
        if (ending != null) {
            dispatcher.stop(late);
        }
        budget.lend(running, ledger);
        if (now - reportedAt >= PROGRESS_NANOS) {
            reportedAt = now;
            Notes.write(job.clock(), elapsed);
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
        if (!control.draining() && ledger.done() < schedule.size()) {
            try (var journal = new Journal(result, plan.declaration().secrets())) {
                for (int index = 0; index < schedule.size(); index++) {
                    if (!ledger.finished(index)) {
                        TrialId trial = schedule.get(index);
                        ledger.leaveOut(journal, plan, trial, requireNonNull(givenUp.getOrDefault(trial, ending)));
                        left++;
                    }
                }
            }
        }
        report(left, 0);
        return ledger.done() + left == schedule.size();
    }

    private void report(int moreDone, int moreFailures) {
        Amount spent = ledger.spent().plus(budget.settled());
        control.listener()
                .accept(new Progress(
                        ledger.done() + moreDone,
                        earlier,
                        schedule.size(),
                        ledger.failures() + moreFailures,
                        spent.calls(),
                        spent.tokens(),
                        spent.usd(),
                        millis()));
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(worked);
    }
}
