package dev.study.cluster.internal;

import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.series.TrialExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the workers supplied with batches of a job's unfinished trials, and takes each batch back however it ends. */
public final class BatchDispatcher {
    private static final long TICK_MILLIS = 10;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long ABORT_NANOS = 10 * SECOND;
    private static final int FEWEST_QUEUED = 4;

    /** A trial may be what kills its workers, as by taking all their memory. */
    private static final int MOST_LOSSES = 5;

    private final ClusterConnection connection;
    private final JobFolder job;
    private final Schedule schedule;
    private final int mostAtOnce;
    private final JobKind jobKind;
    private final Control control;
    private final BitSet pending = new BitSet();
    private final List<DispatchedBatch> open = new ArrayList<>();
    private final Map<TrialId, Integer> losses = new HashMap<>();
    private final BatchSizer batchSizer = new BatchSizer();
    private final ClusterNotices notices;
    private int left;
    private int sent;
    private long lastHeartbeat;
    private boolean stopping;
    private @Nullable Failure abort;
    private long abortedAt;
    private @Nullable StudyException fault;

    /** A batch takes one trial at a time, so {@code mostAtOnce} bounds both. */
    public BatchDispatcher(
            ClusterConnection connection,
            JobFolder job,
            Schedule schedule,
            int mostAtOnce,
            JobKind jobKind,
            Control control) {
        this.connection = connection;
        this.job = job;
        this.schedule = schedule;
        this.mostAtOnce = mostAtOnce;
        this.jobKind = jobKind;
        this.control = control;
        this.notices = new ClusterNotices(connection.notices());
        IntStream.range(0, schedule.size())
                .filter(index -> !jobKind.finished(index))
                .forEach(pending::set);
        left = pending.cardinality();
    }

    /** Starts no more trials. With a failure, the running ones end with it at once. */
    void stop(@Nullable Failure running) {
        stopping = true;
        if (abort == null && running != null) {
            abort = running;
            abortedAt = System.nanoTime();
        }
    }

    /** Returns when every batch has been collected, with the fault of a worker that could not go on, if one had any. */
    public Optional<StudyException> run() throws IOException {
        boolean interrupted = false;
        try {
            while (!open.isEmpty() || (!stopping && left > 0)) {
                long began = System.nanoTime();
                long collecting = tick();
                // Thousands of batches on a slow store are read less often.
                long listening = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began - collecting);
                try {
                    Thread.sleep(Math.max(TICK_MILLIS, Math.min(listening, 500)));
                } catch (InterruptedException e) {
                    interrupted = true;
                    control.cancel();
                }
            }
        } finally {
            job.heartbeatFile().toFile().delete();
            open.forEach(batch -> batch.folder().leaseFile().toFile().delete());
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return Optional.ofNullable(fault);
    }

    /** Returns the nanoseconds that it spent on batches that had ended. */
    private long tick() throws IOException {
        if (control.draining()) {
            stop(control.cancelled() ? TrialExecutor.CANCELLED : null);
        }
        List<DispatchedBatch> over = open.stream().filter(this::over).toList();
        long began = System.nanoTime();
        for (DispatchedBatch batch : over) {
            writeHeartbeat();
            close(batch);
        }
        long collecting = System.nanoTime() - began;
        writeHeartbeat();
        List<DispatchedBatch> running = open.stream()
                .filter(batch -> batch.at(BatchStatus.Stage.RUNNING))
                .toList();
        if (stopping) {
            running.forEach(batch -> batch.stop(abort));
        }
        jobKind.supervise(this, running);
        for (DispatchedBatch batch : running) {
            batch.writeLease();
        }
        long queued = open.stream()
                .filter(batch -> batch.at(BatchStatus.Stage.QUEUED))
                .count();
        notices.waiting(queued > 0 && queued == open.size());
        long wanted = Math.max(FEWEST_QUEUED, running.size() / 2);
        for (; queued < wanted && !stopping && left > 0 && open.size() < mostAtOnce; queued++) {
            send(batchSizer.size(left, (int) Math.min(mostAtOnce, running.size() + wanted)));
        }
        return collecting;
    }

    private void writeHeartbeat() throws IOException {
        long second = System.nanoTime() / SECOND;
        if (second != lastHeartbeat) {
            lastHeartbeat = second;
            SharedJsonFiles.write(job.heartbeatFile(), lastHeartbeat);
        }
    }

    private boolean over(DispatchedBatch batch) {
        return batch.pollStatus()
                || (stopping && !batch.at(BatchStatus.Stage.RUNNING))
                || (abort != null && System.nanoTime() - abortedAt > ABORT_NANOS);
    }

    private void send(int size) throws IOException {
        BatchFolder folder = job.batch(++sent);
        Files.createDirectory(folder.root());
        List<TrialId> trials = new ArrayList<>();
        for (int index = pending.nextSetBit(0); index >= 0 && trials.size() < size; index = pending.nextSetBit(index)) {
            pending.clear(index);
            trials.add(schedule.get(index));
            jobKind.writeInput(schedule.get(index), folder);
        }
        left -= trials.size();
        open.add(new DispatchedBatch(
                new BatchOrder(connection.build(), job.result(), job.name(), sent),
                folder,
                trials,
                connection.queue()));
    }

    private void close(DispatchedBatch batch) throws IOException {
        batch.folder().revoke();
        if (batch.at(BatchStatus.Stage.QUEUED) && batch.receipt().isEmpty()) {
            connection.queue().withdraw(batch.order);
        }
        jobKind.collect(batch);
        batch.folder().retire();
        open.remove(batch);
        BatchStatus status = batch.status();
        batchSizer.note(status.done(), status.millis());
        notices.ended(batch, stopping);
        if (batch.at(BatchStatus.Stage.ENDED) && status.trouble() != null && fault == null) {
            fault = status.trouble().on(status.worker());
            stop(TrialExecutor.CANCELLED);
        }
        if (batch.cutOff()) {
            FinalPinChecks.waive(job, status.worker());
        }
        putBack(batch);
    }

    private void putBack(DispatchedBatch batch) {
        List<TrialId> trials = batch.trials();
        int reached = Math.min(batch.status().done(), trials.size() - 1);
        for (TrialId trial : trials) {
            int index = schedule.indexOf(trial);
            if (jobKind.finished(index)) {
                continue;
            }
            boolean suspect = batch.cutOff() && !stopping && trial.equals(trials.get(reached));
            if (suspect && losses.merge(trial, 1, Integer::sum) >= MOST_LOSSES) {
                jobKind.giveUp(trial, MOST_LOSSES + " workers were lost, each while it had " + trial + " in hand");
            } else {
                pending.set(index);
                left++;
            }
        }
    }
}
