package dev.study.cluster.internal;

import dev.study.core.Control;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * A cluster's worker, independent of the queue that feeds it. It runs batches, several at once, for any job in its
 * store.
 */
public final class ClusterWorker implements AutoCloseable {
    private static final long SWEEP_MILLIS = 200;
    private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ClusterStore store;
    private final String name;
    private final String build;
    private final JobRuntime.Factory opener;
    private final Control control;
    private final Consumer<String> notices;
    private final Map<JobFolder, WorkerJobState> jobStates = new ConcurrentHashMap<>();
    private final AtomicReference<String> lastNotice = new AtomicReference<>("");

    // Closing a runtime can take long, and the other jobs' heartbeats must still be read.
    private final ScheduledExecutorService sweepers = Executors.newScheduledThreadPool(3);

    private volatile long answeredAt = System.nanoTime();

    /** {@code control} stops it as it would a run: trials end, or are cancelled, and the rest are handed back. */
    public ClusterWorker(
            ClusterStore store,
            String name,
            String build,
            JobRuntime.Factory opener,
            Control control,
            Consumer<String> notices) {
        this.store = store;
        this.name = name;
        this.build = build;
        this.opener = opener;
        this.control = control;
        this.notices = notices;
        sweepers.scheduleWithFixedDelay(
                () -> jobStates.values().forEach(WorkerJobState::readHeartbeat),
                0,
                SWEEP_MILLIS,
                TimeUnit.MILLISECONDS);
        sweepers.scheduleWithFixedDelay(this::sweep, 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
        sweepers.scheduleWithFixedDelay(this::probe, 0, 1, TimeUnit.SECONDS);
    }

    private void probe() {
        store.probe();
        answeredAt = System.nanoTime();
    }

    /** Whether the store has stopped answering, as a mount that hangs does. Its batches must then go to others. */
    public boolean stalled() {
        return System.nanoTime() - answeredAt > STALLED_NANOS;
    }

    /** Works on one batch, for as long as that takes. */
    public BatchReceipt take(BatchOrder order) {
        if (!order.build().equals(build)) {
            say(order, "its coordinator has another build of Study");
            return new BatchReceipt(BatchReceipt.Answer.OTHER_BUILD, name);
        }
        if (!Files.isDirectory(store.result(order.result()))) {
            say(order, "it is not in the store " + store.root());
            return new BatchReceipt(BatchReceipt.Answer.OTHER_STORE, name);
        }
        JobFolder job = store.job(order.result(), order.job());
        BatchFolder batch = job.batch(order.batch());
        if (!batch.held()) {
            return new BatchReceipt(BatchReceipt.Answer.TAKEN, name);
        }
        try {
            if (batch.claim()) {
                SharedJsonFiles.write(batch.status(), BatchStatus.bare(BatchStatus.Stage.PREPARING, name, null));
                work(order, job, batch);
            } else if (batch.held() && !Files.isWritable(batch.root())) {
                say(order, "this user cannot write to " + batch.root());
                return new BatchReceipt(BatchReceipt.Answer.OTHER_STORE, name);
            }
            return new BatchReceipt(BatchReceipt.Answer.TAKEN, name);
        } catch (IOException | RuntimeException e) {
            refuse(order, batch, WorkerError.of(e));
            return new BatchReceipt(BatchReceipt.Answer.REFUSED, name);
        }
    }

    private void work(BatchOrder order, JobFolder job, BatchFolder batch) throws IOException {
        WorkerJobState jobState = jobStates.computeIfAbsent(job, unused -> new WorkerJobState(job, name));
        WorkerJobState.OpenRuntime open = jobState.join(opener);
        try {
            // If the sweep removed this state meanwhile, it is put back so that its reopened runtime gets closed.
            jobStates.putIfAbsent(job, jobState);
            if (open.concurrency().tryAcquire(BatchSizer.BATCH_MILLIS, TimeUnit.MILLISECONDS)) {
                try {
                    // To begin a batch that was taken back meanwhile would make its folder again.
                    if (batch.held()) {
                        new BatchRunner(
                                        batch,
                                        open.runtime().begin(job, batch),
                                        name,
                                        control,
                                        jobState::coordinatorGone)
                                .run()
                                .ifPresent(fault ->
                                        say(order, WorkerError.of(fault).message()));
                    }
                } finally {
                    open.concurrency().release();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            jobState.leave();
        }
    }

    private void refuse(BatchOrder order, BatchFolder batch, WorkerError trouble) {
        try {
            if (batch.held()) {
                say(order, trouble.message());
                SharedJsonFiles.write(batch.status(), BatchStatus.bare(BatchStatus.Stage.REFUSED, name, trouble));
            }
        } catch (IOException e) {
            say(order, store.unusable(e).getMessage());
        }
    }

    private void say(BatchOrder order, String why) {
        String notice = "Cannot work on " + Text.line(order.result()) + ": " + why;
        if (!notice.equals(lastNotice.getAndSet(notice))) {
            notices.accept(notice);
        }
    }

    /**
     * Closes the runtimes of jobs whose coordinator is gone. The state of a silent coordinator's job is kept, so that
     * its queued batches are not each waited on again.
     */
    private void sweep() {
        jobStates.forEach((job, jobState) -> {
            if (jobState.coordinatorGone() && jobState.closeIfIdle(notices) && Files.notExists(job.heartbeatFile())) {
                jobStates.remove(job, jobState);
            }
        });
    }

    /** Call it when no order is being worked on. */
    @Override
    public void close() {
        sweepers.shutdown();
        try {
            sweepers.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        jobStates.values().forEach(jobState -> jobState.closeIfIdle(notices));
    }
}
