package dev.study.temporal.internal;

import dev.study.core.internal.cluster.Order;
import dev.study.core.internal.cluster.Receipt;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;

/** A worker's work on one batch. Only names cross it, so that no prompt, output, key or message enters a history. */
@ActivityInterface
public interface BatchActivity {
    /** How long Temporal waits for a worker before it takes it for lost. */
    Duration HEARTBEAT = Duration.ofSeconds(15);

    @ActivityMethod(name = "StudyTakeBatch")
    Receipt take(Order order);
}
