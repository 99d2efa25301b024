package dev.study.core.internal.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.LeasedMeter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The coordinator's view of one batch, from when it is sent until it is over. */
public final class Batch {
    /** A worker that is alive changes its status every second. */
    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** After this long it is lost, even if the queue still hears from it or cannot be asked. */
    private static final long LOST_NANOS = TimeUnit.SECONDS.toNanos(60);

    final Order order;
    private final BatchFolder folder;
    private final List<TrialId> trials;
    private final CompletableFuture<Receipt> receipt;
    private Status status = Status.bare(Status.Stage.QUEUED, "", null);
    private long heardAt = System.nanoTime();
    private Terms told = Terms.WAIT;
    private boolean drain;
    private @Nullable Failure abort;
    private @Nullable List<LeasedMeter.Grant> grants;

    Batch(Order order, BatchFolder folder, List<TrialId> trials, Courier courier) throws IOException {
        this.order = order;
        this.folder = folder;
        this.trials = trials;
        Notes.write(folder.terms(), told);
        Notes.write(folder.status(), status);
        // It is on the disk before anything is spent, since a resume finds the batch's rows by it.
        Disk.write(folder.list(), Json.bytes(trials));
        Disk.sync(folder.root());
        Disk.sync(requireNonNull(folder.root().getParent()));
        receipt = courier.send(order);
    }

    public BatchFolder folder() {
        return folder;
    }

    public List<TrialId> trials() {
        return trials;
    }

    Status status() {
        return status;
    }

    Optional<Receipt> receipt() {
        return Optional.ofNullable(receipt.getNow(null));
    }

    boolean at(Status.Stage stage) {
        return status.stage() == stage;
    }

    /**
     * Reads its status, and says whether it is over. After an outage the queue takes every worker for lost, so one that
     * still shows itself in the store is left to finish.
     */
    boolean listen() {
        Optional<Receipt> returned = receipt();
        Status read = Notes.peek(folder.status(), Status.class).orElse(status);
        if (!read.equals(status)) {
            status = read;
            heardAt = System.nanoTime();
        }
        return switch (status.stage()) {
            case QUEUED, PREPARING -> returned.isPresent();
            case RUNNING -> System.nanoTime() - heardAt >= (returned.isPresent() ? SILENT_NANOS : LOST_NANOS);
            case REFUSED, ENDED -> true;
        };
    }

    /** Whether its worker was told to begin, and never said that it had ended. */
    boolean cutOff() {
        return told.version() > 0 && !at(Status.Stage.ENDED);
    }

    boolean answered() {
        return status.version() == told.version();
    }

    void stop(@Nullable Failure running) {
        drain = true;
        abort = abort == null ? running : abort;
    }

    /** Whether it has something to be told, whatever its leases. */
    boolean due() {
        return told.version() == 0 || told.drain() != drain || !Objects.equals(told.abort(), abort);
    }

    void grant(List<LeasedMeter.Grant> leases) {
        grants = leases;
    }

    void tell() throws IOException {
        if (grants != null || due()) {
            told = new Terms(told.version() + 1, requireNonNullElse(grants, List.of()), drain, abort);
            grants = null;
            Notes.write(folder.terms(), told);
        }
    }
}
