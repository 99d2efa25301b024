package dev.study.cluster.internal;

import dev.study.core.Failure;
import dev.study.core.meter.LeasedMeter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The progress and budget use that the worker of a batch reports to the coordinator.
 *
 * @param version that of the last {@link BatchLease} that it has taken in
 * @param seconds how long it has held the batch, which also shows that it is alive
 * @param millis how long its {@code done} trials took
 * @param ending the failure that ends the whole series
 * @param trouble why it could not begin or, once it had, go on
 */
record BatchStatus(
        Stage stage,
        String worker,
        int version,
        long seconds,
        List<LeasedMeter.LeaseUsage> standings,
        int done,
        int failures,
        long millis,
        @Nullable Failure ending,
        @Nullable WorkerError trouble) {
    enum Stage {
        QUEUED,
        PREPARING,
        RUNNING,
        REFUSED,
        ENDED
    }

    static BatchStatus bare(Stage stage, String worker, @Nullable WorkerError trouble) {
        return new BatchStatus(stage, worker, 0, 0, List.of(), 0, 0, 0, null, trouble);
    }
}
