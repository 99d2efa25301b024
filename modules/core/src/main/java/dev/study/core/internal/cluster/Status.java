package dev.study.core.internal.cluster;

import dev.study.core.Failure;
import dev.study.core.meter.LeasedMeter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the worker of a batch tells the coordinator.
 *
 * @param version that of the last {@link Terms} that it has taken in
 * @param seconds how long it has held the batch, which also shows that it is alive
 * @param millis how long its {@code done} trials took
 * @param ending the failure that ends the whole series
 * @param trouble why it could not begin or, once it had, go on
 */
record Status(
        Stage stage,
        String worker,
        int version,
        long seconds,
        List<LeasedMeter.Standing> standings,
        int done,
        int failures,
        long millis,
        @Nullable Failure ending,
        @Nullable Trouble trouble) {
    enum Stage {
        QUEUED,
        PREPARING,
        RUNNING,
        REFUSED,
        ENDED
    }

    static Status bare(Stage stage, String worker, @Nullable Trouble trouble) {
        return new Status(stage, worker, 0, 0, List.of(), 0, 0, 0, null, trouble);
    }
}
