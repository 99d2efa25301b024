package dev.study.cluster.internal;

import dev.study.core.Failure;
import dev.study.core.meter.LeasedMeter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The budget grants and stop orders that the coordinator sends to the worker of a batch.
 *
 * @param version rises with each change; 0 says to wait
 * @param grants a lease on each of the job's budgets
 * @param drain no further trial is to start
 * @param abort the failure with which the running trial is to end at once
 */
record BatchLease(
        int version,
        List<LeasedMeter.Grant> grants,
        boolean drain,
        @Nullable Failure abort) {
    static final BatchLease WAIT = new BatchLease(0, List.of(), false, null);
}
