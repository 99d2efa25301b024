package dev.study.cluster.internal;

import dev.study.spi.internal.Text;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Tells the user why a job is not moving, each reason once. */
final class ClusterNotices {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Consumer<String> user;
    private final Set<String> said = new HashSet<>();
    private long busyAt = System.nanoTime();
    private boolean saidIdle;

    ClusterNotices(Consumer<String> user) {
        this.user = user;
    }

    /** {@code idle} is whether batches are queued, and no worker has any. */
    void waiting(boolean idle) {
        if (!idle) {
            busyAt = System.nanoTime();
            saidIdle = false;
        } else if (!saidIdle && System.nanoTime() - busyAt > PATIENCE_NANOS) {
            saidIdle = true;
            user.accept("Waiting: no worker is taking this study's work. Start one with study worker,"
                    + " on the same server, namespace, task queue and store.");
        }
    }

    void ended(DispatchedBatch batch, boolean stopping) {
        BatchStatus status = batch.status();
        BatchReceipt receipt = batch.receipt().orElse(BatchReceipt.LOST);
        if (batch.at(BatchStatus.Stage.REFUSED) && status.trouble() != null) {
            once(status.worker(), "cannot take this study: " + status.trouble().message());
        } else if (receipt.answer() == BatchReceipt.Answer.OTHER_BUILD) {
            once(receipt.worker(), "has another build of Study, and is given nothing. Install this one there.");
        } else if (receipt.answer() == BatchReceipt.Answer.OTHER_STORE) {
            once(receipt.worker(), "does not find this study in its store. Give it the same folder as --store.");
        } else if (batch.cutOff() && !stopping) {
            once(status.worker(), "was lost. What it had not finished goes to the others.");
        }
    }

    private void once(String worker, String what) {
        String notice = "Worker " + Text.line(worker) + " " + what;
        if (said.add(notice)) {
            user.accept(notice);
        }
    }
}
