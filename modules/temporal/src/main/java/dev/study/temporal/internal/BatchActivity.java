package dev.study.temporal.internal;

import dev.study.cluster.internal.BatchOrder;
import dev.study.cluster.internal.BatchReceipt;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;

/**
 * The Temporal activity in which a worker runs one batch. It carries only names, so that no prompt, output, key or
 * message enters a workflow history.
 */
@ActivityInterface
public interface BatchActivity {
    /** How long Temporal waits for a worker before it takes it for lost. */
    Duration HEARTBEAT = Duration.ofSeconds(15);

    @ActivityMethod(name = "StudyTakeBatch")
    BatchReceipt take(BatchOrder order);
}
