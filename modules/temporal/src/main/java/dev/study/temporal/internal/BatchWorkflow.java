package dev.study.temporal.internal;

import dev.study.cluster.internal.BatchOrder;
import dev.study.cluster.internal.BatchReceipt;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/**
 * The Temporal workflow for one batch. It has one activity, so a history has eleven events however large the study is.
 */
@WorkflowInterface
public interface BatchWorkflow {
    @WorkflowMethod(name = "StudyBatch")
    BatchReceipt run(BatchOrder order);

    /**
     * Runs the activity with no retry: the coordinator first merges what a lost worker did, and then sends what is
     * left.
     */
    final class SingleAttempt implements BatchWorkflow {
        @Override
        public BatchReceipt run(BatchOrder order) {
            var options = ActivityOptions.newBuilder()
                    .setHeartbeatTimeout(BatchActivity.HEARTBEAT)
                    // Trials have deadlines of their own, and Temporal asks for some.
                    .setStartToCloseTimeout(Duration.ofDays(3650))
                    .setRetryOptions(
                            RetryOptions.newBuilder().setMaximumAttempts(1).build())
                    .build();
            try {
                return Workflow.newActivityStub(BatchActivity.class, options).take(order);
            } catch (ActivityFailure lost) {
                return BatchReceipt.LOST;
            }
        }
    }
}
