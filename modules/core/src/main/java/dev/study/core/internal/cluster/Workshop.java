package dev.study.core.internal.cluster;

import dev.study.core.Control;
import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A worker, apart from its queue: it takes orders, several at once, for any jobs in its store. */
public final class Workshop implements AutoCloseable {
    private static final long SWEEP_MILLIS = 200;
    private static final long STALLED_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Store store;
    private final String name;
    private final String build;
    private final Bench.Opener opener;
    private final Control control;
    private final Consumer<String> notices;
    private final Map<JobFolder, Seat> seats = new ConcurrentHashMap<>();
    private final AtomicReference<String> lastNotice = new AtomicReference<>("");

    // Closing a bench can take long, and the other jobs' pulses must still be read.
    private final ScheduledExecutorService sweepers = Executors.newScheduledThreadPool(3);

    private volatile long answeredAt = System.nanoTime();

    /** {@code control} stops it as it would a run: trials end, or are cancelled, and the rest are handed back. */
    public Workshop(
            Store store, String name, String build, Bench.Opener opener, Control control, Consumer<String> notices) {
        this.store = store;
        this.name = name;
        this.build = build;
        this.opener = opener;
        this.control = control;
        this.notices = notices;
        sweepers.scheduleWithFixedDelay(
                () -> seats.values().forEach(Seat::listen), 0, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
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
    public Receipt take(Order order) {
        if (!order.build().equals(build)) {
            say(order, "its coordinator has another build of Study");
            return new Receipt(Receipt.Answer.OTHER_BUILD, name);
        }
        if (!Files.isDirectory(store.result(order.result()))) {
            say(order, "it is not in the store " + store.root());
            return new Receipt(Receipt.Answer.OTHER_STORE, name);
        }
        JobFolder job = store.job(order.result(), order.job());
        BatchFolder batch = job.batch(order.batch());
        if (!batch.held()) {
            return new Receipt(Receipt.Answer.TAKEN, name);
        }
        try {
            if (batch.claim()) {
                Notes.write(batch.status(), Status.bare(Status.Stage.PREPARING, name, null));
                work(order, job, batch);
            } else if (batch.held() && !Files.isWritable(batch.root())) {
                say(order, "this user cannot write to " + batch.root());
                return new Receipt(Receipt.Answer.OTHER_STORE, name);
            }
            return new Receipt(Receipt.Answer.TAKEN, name);
        } catch (IOException | RuntimeException e) {
            refuse(order, batch, Trouble.of(e));
            return new Receipt(Receipt.Answer.REFUSED, name);
        }
    }

    private void work(Order order, JobFolder job, BatchFolder batch) throws IOException {
        Seat seat = seats.computeIfAbsent(job, unused -> new Seat(job, name));
        Seat.Open open = seat.sit(opener);
        try {
            // A seat that was swept away meanwhile has a bench again, which must be closed in its turn.
            seats.putIfAbsent(job, seat);
            if (open.lanes().tryAcquire(Pace.BATCH_MILLIS, TimeUnit.MILLISECONDS)) {
                try {
                    // To begin a batch that was taken back meanwhile would make its folder again.
                    if (batch.held()) {
                        new Shift(batch, open.bench().begin(batch), name, control, seat::coordinatorGone)
                                .run()
                                .ifPresent(fault -> say(order, Trouble.of(fault).message()));
                    }
                } finally {
                    open.lanes().release();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            seat.rise();
        }
    }

    private void refuse(Order order, BatchFolder batch, Trouble trouble) {
        try {
            if (batch.held()) {
                say(order, trouble.message());
                Notes.write(batch.status(), Status.bare(Status.Stage.REFUSED, name, trouble));
            }
        } catch (IOException e) {
            say(order, store.unusable(e).getMessage());
        }
    }

    private void say(Order order, String why) {
        String notice = "Cannot work on " + Text.line(order.result()) + ": " + why;
        if (!notice.equals(lastNotice.getAndSet(notice))) {
            notices.accept(notice);
        }
    }

    /** The seat of a silent coordinator stays, so that its queued batches are not each waited on again. */
    private void sweep() {
        seats.forEach((job, seat) -> {
            if (seat.coordinatorGone() && seat.clear(notices) && Files.notExists(job.pulse())) {
                seats.remove(job, seat);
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
        seats.values().forEach(seat -> seat.clear(notices));
    }
}
