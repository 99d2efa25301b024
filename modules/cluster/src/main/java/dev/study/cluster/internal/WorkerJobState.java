package dev.study.cluster.internal;

import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a worker holds open for one job, from its first batch on. Closed when the coordinator finishes or stops sending
 * heartbeats.
 */
final class WorkerJobState {
    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Setting up can start a daemon, so a refusal stands for a while. */
    private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** An open runtime, the semaphore that limits its batches at once, and the file of its pending pin check. */
    record OpenRuntime(JobRuntime runtime, Semaphore concurrency, Path entry) {}

    private final JobFolder job;
    private final String worker;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable OpenRuntime open;
    private int users;
    private @Nullable RuntimeException refusal;
    private long refusedAt;
    private long lastHeartbeat;
    private volatile long heardAt = System.nanoTime();
    private volatile boolean ended;

    WorkerJobState(JobFolder job, String worker) {
        this.job = job;
        this.worker = worker;
    }

    /**
     * Returns the job's runtime, opening it if need be. Each call that returns must be followed by one of
     * {@link #leave}.
     */
    OpenRuntime join(JobRuntime.Factory opener) throws IOException {
        lock.lock();
        try {
            if (open == null) {
                open = setUp(opener);
            }
            // A worker that was taken for lost has had its final pin check waived, so the check is registered again.
            if (open.runtime().checksAtTheEnd() && !Files.exists(open.entry())) {
                SharedJsonFiles.write(open.entry(), new FinalPinChecks.Entry(worker, null));
            }
            users++;
            return open;
        } finally {
            lock.unlock();
        }
    }

    private OpenRuntime setUp(JobRuntime.Factory opener) throws IOException {
        if (refusal != null && System.nanoTime() - refusedAt < REFUSAL_NANOS) {
            throw refusal;
        }
        try {
            JobRuntime runtime = opener.open(job);
            return new OpenRuntime(
                    runtime,
                    new Semaphore(runtime.concurrency(), true),
                    job.pinChecksFolder().resolve(UUID.randomUUID() + ".json"));
        } catch (RuntimeException e) {
            refusal = e;
            refusedAt = System.nanoTime();
            throw e;
        }
    }

    void leave() {
        lock.lock();
        try {
            users--;
        } finally {
            lock.unlock();
        }
    }

    boolean coordinatorGone() {
        return ended || System.nanoTime() - heardAt > SILENT_NANOS;
    }

    /** Reads the coordinator's heartbeat. Returns whether the job has ended. */
    boolean readHeartbeat() {
        Optional<Long> read = SharedJsonFiles.peek(job.heartbeatFile(), Long.class);
        if (read.isPresent() && read.get() != lastHeartbeat) {
            lastHeartbeat = read.get();
            heardAt = System.nanoTime();
        }
        ended = read.isEmpty() && Files.notExists(job.heartbeatFile());
        return ended;
    }

    /** Closes the runtime unless it is in use. Returns whether none is open now. */
    boolean closeIfIdle(Consumer<String> notices) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            OpenRuntime last = open;
            if (last != null && users == 0) {
                open = null;
                close(last, notices);
            }
            return open == null;
        } finally {
            lock.unlock();
        }
    }

    private void close(OpenRuntime last, Consumer<String> notices) {
        try {
            last.runtime().close();
            last.entry().toFile().delete();
        } catch (RuntimeException failed) {
            notices.accept(job.result() + ": " + WorkerError.of(failed).message());
            try {
                SharedJsonFiles.write(last.entry(), new FinalPinChecks.Entry(worker, WorkerError.of(failed)));
            } catch (IOException e) {
                notices.accept(job.result() + ": the coordinator could not be told: " + Text.reason(e));
            }
        }
    }
}
