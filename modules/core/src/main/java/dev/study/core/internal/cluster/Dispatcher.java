package dev.study.core.internal.cluster;

import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.series.Crew;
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
public final class Dispatcher {
    private static final long TICK_MILLIS = 10;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long ABORT_NANOS = 10 * SECOND;
    private static final int FEWEST_QUEUED = 4;

    /** A trial may be what kills its workers, as by taking all their memory. */
    private static final int MOST_LOSSES = 5;

    private final Site site;
    private final JobFolder job;
    private final Schedule schedule;
    private final int mostAtOnce;
    private final Errand errand;
    private final Control control;
    private final BitSet pending = new BitSet();
    private final List<Batch> open = new ArrayList<>();
    private final Map<TrialId, Integer> losses = new HashMap<>();
    private final Pace pace = new Pace();
    private final Notices notices;
    private int left;
    private int sent;
    private long pulse;
    private boolean stopping;
    private @Nullable Failure abort;
    private long abortedAt;
    private @Nullable StudyException fault;

    /** A batch takes one trial at a time, so {@code mostAtOnce} bounds both. */
    public Dispatcher(Site site, JobFolder job, Schedule schedule, int mostAtOnce, Errand errand, Control control) {
        this.site = site;
        this.job = job;
        this.schedule = schedule;
        this.mostAtOnce = mostAtOnce;
        this.errand = errand;
        this.control = control;
        this.notices = new Notices(site.notices());
        IntStream.range(0, schedule.size())
                .filter(index -> !errand.finished(index))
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
            job.pulse().toFile().delete();
            open.forEach(batch -> batch.folder().terms().toFile().delete());
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return Optional.ofNullable(fault);
    }

    /** Returns the nanoseconds that it spent on batches that had ended. */
    private long tick() throws IOException {
        if (control.draining()) {
            stop(control.cancelled() ? Crew.CANCELLED : null);
        }
        List<Batch> over = open.stream().filter(this::over).toList();
        long began = System.nanoTime();
        for (Batch batch : over) {
            beat();
            close(batch);
        }
        long collecting = System.nanoTime() - began;
        beat();
        List<Batch> running =
                open.stream().filter(batch -> batch.at(Status.Stage.RUNNING)).toList();
        if (stopping) {
            running.forEach(batch -> batch.stop(abort));
        }
        errand.tend(this, running);
        for (Batch batch : running) {
            batch.tell();
        }
        long queued =
                open.stream().filter(batch -> batch.at(Status.Stage.QUEUED)).count();
        notices.waiting(queued > 0 && queued == open.size());
        long wanted = Math.max(FEWEST_QUEUED, running.size() / 2);
        for (; queued < wanted && !stopping && left > 0 && open.size() < mostAtOnce; queued++) {
            send(pace.size(left, (int) Math.min(mostAtOnce, running.size() + wanted)));
        }
        return collecting;
    }

    private void beat() throws IOException {
        long second = System.nanoTime() / SECOND;
        if (second != pulse) {
            pulse = second;
            Notes.write(job.pulse(), pulse);
        }
    }

    private boolean over(Batch batch) {
        return batch.listen()
                || (stopping && !batch.at(Status.Stage.RUNNING))
                || (abort != null && System.nanoTime() - abortedAt > ABORT_NANOS);
    }

    private void send(int size) throws IOException {
        BatchFolder folder = job.batch(++sent);
        Files.createDirectory(folder.root());
        List<TrialId> trials = new ArrayList<>();
        for (int index = pending.nextSetBit(0); index >= 0 && trials.size() < size; index = pending.nextSetBit(index)) {
            pending.clear(index);
            trials.add(schedule.get(index));
            errand.pack(schedule.get(index), folder);
        }
        left -= trials.size();
        open.add(new Batch(new Order(site.build(), job.result(), job.name(), sent), folder, trials, site.courier()));
    }

    private void close(Batch batch) throws IOException {
        batch.folder().revoke();
        if (batch.at(Status.Stage.QUEUED) && batch.receipt().isEmpty()) {
            site.courier().withdraw(batch.order);
        }
        errand.collect(batch);
        batch.folder().retire();
        open.remove(batch);
        Status status = batch.status();
        pace.note(status.done(), status.millis());
        notices.ended(batch, stopping);
        if (batch.at(Status.Stage.ENDED) && status.trouble() != null && fault == null) {
            fault = status.trouble().on(status.worker());
            stop(Crew.CANCELLED);
        }
        if (batch.cutOff()) {
            Seats.excuse(job, status.worker());
        }
        putBack(batch);
    }

    private void putBack(Batch batch) {
        List<TrialId> trials = batch.trials();
        int reached = Math.min(batch.status().done(), trials.size() - 1);
        for (TrialId trial : trials) {
            int index = schedule.indexOf(trial);
            if (errand.finished(index)) {
                continue;
            }
            boolean suspect = batch.cutOff() && !stopping && trial.equals(trials.get(reached));
            if (suspect && losses.merge(trial, 1, Integer::sum) >= MOST_LOSSES) {
                errand.giveUp(trial, MOST_LOSSES + " workers were lost, each while it had " + trial + " in hand");
            } else {
                pending.set(index);
                left++;
            }
        }
    }
}
