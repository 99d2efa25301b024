package dev.study.temporal.internal;

import dev.study.core.internal.cluster.Order;
import dev.study.core.internal.cluster.Receipt;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;

/** One batch is one workflow of one activity, so a history has eleven events however large the study is. */
@WorkflowInterface
public interface BatchWorkflow {
    @WorkflowMethod(name = "StudyBatch")
    Receipt run(Order order);

    /** It never tries again: the coordinator first takes in what a lost worker did, and then sends what is left. */
    final class Once implements BatchWorkflow {
        @Override
        public Receipt run(Order order) {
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
                return Receipt.LOST;
            }
        }
    }
}
