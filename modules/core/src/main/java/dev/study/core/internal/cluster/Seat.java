package dev.study.core.internal.cluster;

import dev.study.core.internal.io.Text;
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

/** A worker's place in one job: its bench, from the first batch until the coordinator has ended or fallen silent. */
final class Seat {
    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Setting up can start a daemon, so a refusal stands for a while. */
    private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** A bench, and the turns at it. */
    record Open(Bench bench, Semaphore lanes, Path entry) {}

    private final JobFolder job;
    private final String worker;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable Open open;
    private int users;
    private @Nullable RuntimeException refusal;
    private long refusedAt;
    private long pulse;
    private volatile long heardAt = System.nanoTime();
    private volatile boolean ended;

    Seat(JobFolder job, String worker) {
        this.job = job;
        this.worker = worker;
    }

    /** Gives the bench, which is set up if it is not. Each call that returns is followed by one of {@link #rise}. */
    Open sit(Bench.Opener opener) throws IOException {
        lock.lock();
        try {
            if (open == null) {
                open = setUp(opener);
            }
            // A worker that was taken for lost has been excused from its last check, and owes it again.
            if (open.bench().checksAtTheEnd() && !Files.exists(open.entry())) {
                Notes.write(open.entry(), new Seats.Entry(worker, null));
            }
            users++;
            return open;
        } finally {
            lock.unlock();
        }
    }

    private Open setUp(Bench.Opener opener) throws IOException {
        if (refusal != null && System.nanoTime() - refusedAt < REFUSAL_NANOS) {
            throw refusal;
        }
        try {
            Bench bench = opener.open(job);
            return new Open(
                    bench, new Semaphore(bench.lanes(), true), job.seats().resolve(UUID.randomUUID() + ".json"));
        } catch (RuntimeException e) {
            refusal = e;
            refusedAt = System.nanoTime();
            throw e;
        }
    }

    void rise() {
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

    /** Reads the coordinator's pulse. Returns whether the job has ended. */
    boolean listen() {
        Optional<Long> read = Notes.peek(job.pulse(), Long.class);
        if (read.isPresent() && read.get() != pulse) {
            pulse = read.get();
            heardAt = System.nanoTime();
        }
        ended = read.isEmpty() && Files.notExists(job.pulse());
        return ended;
    }

    /** Closes the bench unless it is in use. Returns whether none is open now. */
    boolean clear(Consumer<String> notices) {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            Open last = open;
            if (last != null && users == 0) {
                open = null;
                close(last, notices);
            }
            return open == null;
        } finally {
            lock.unlock();
        }
    }

    private void close(Open last, Consumer<String> notices) {
        try {
            last.bench().close();
            last.entry().toFile().delete();
        } catch (RuntimeException failed) {
            notices.accept(job.result() + ": " + Trouble.of(failed).message());
            try {
                Notes.write(last.entry(), new Seats.Entry(worker, Trouble.of(failed)));
            } catch (IOException e) {
                notices.accept(job.result() + ": the coordinator could not be told: " + Text.reason(e));
            }
        }
    }
}
