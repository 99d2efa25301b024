package dev.study.cluster.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.LeasedMeter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The coordinator's state for one batch of trials, from when it is sent to the queue until it is collected. */
public final class DispatchedBatch {
    /** A worker that is alive changes its status every second. */
    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** After this long it is lost, even if the queue still hears from it or cannot be asked. */
    private static final long LOST_NANOS = TimeUnit.SECONDS.toNanos(60);

    final BatchOrder order;
    private final BatchFolder folder;
    private final List<TrialId> trials;
    private final CompletableFuture<BatchReceipt> receipt;
    private BatchStatus status = BatchStatus.bare(BatchStatus.Stage.QUEUED, "", null);
    private long heardAt = System.nanoTime();
    private BatchLease lastLease = BatchLease.WAIT;
    private boolean drain;
    private @Nullable Failure abort;
    private @Nullable List<LeasedMeter.Grant> grants;

    DispatchedBatch(BatchOrder order, BatchFolder folder, List<TrialId> trials, WorkQueue workQueue)
            throws IOException {
        this.order = order;
        this.folder = folder;
        this.trials = trials;
        SharedJsonFiles.write(folder.leaseFile(), lastLease);
        SharedJsonFiles.write(folder.status(), status);
        // It is on the disk before anything is spent, since a resume finds the batch's rows by it.
        DurableFiles.write(folder.trialsFile(), Json.bytes(trials));
        DurableFiles.sync(folder.root());
        DurableFiles.sync(requireNonNull(folder.root().getParent()));
        receipt = workQueue.send(order);
    }

    public BatchFolder folder() {
        return folder;
    }

    public List<TrialId> trials() {
        return trials;
    }

    BatchStatus status() {
        return status;
    }

    Optional<BatchReceipt> receipt() {
        return Optional.ofNullable(receipt.getNow(null));
    }

    boolean at(BatchStatus.Stage stage) {
        return status.stage() == stage;
    }

    /**
     * Reads the worker's status, and returns whether the batch is over. After an outage the queue reports every worker
     * as lost, so one that still updates its status in the store is left to finish.
     */
    boolean pollStatus() {
        Optional<BatchReceipt> returned = receipt();
        BatchStatus read =
                SharedJsonFiles.peek(folder.status(), BatchStatus.class).orElse(status);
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
        return lastLease.version() > 0 && !at(BatchStatus.Stage.ENDED);
    }

    boolean acknowledged() {
        return status.version() == lastLease.version();
    }

    void stop(@Nullable Failure running) {
        drain = true;
        abort = abort == null ? running : abort;
    }

    /** Whether the worker needs a new lease file even if its grants have not changed. */
    boolean needsNewLease() {
        return lastLease.version() == 0 || lastLease.drain() != drain || !Objects.equals(lastLease.abort(), abort);
    }

    void grant(List<LeasedMeter.Grant> leases) {
        grants = leases;
    }

    void writeLease() throws IOException {
        if (grants != null || needsNewLease()) {
            lastLease = new BatchLease(lastLease.version() + 1, requireNonNullElse(grants, List.of()), drain, abort);
            grants = null;
            SharedJsonFiles.write(folder.leaseFile(), lastLease);
        }
    }
}
