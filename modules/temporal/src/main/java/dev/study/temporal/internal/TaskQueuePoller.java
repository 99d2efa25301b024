package dev.study.temporal.internal;

import dev.study.cluster.internal.BatchOrder;
import dev.study.cluster.internal.BatchReceipt;
import dev.study.cluster.internal.ClusterWorker;
import dev.study.core.Control;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * Polls Temporal's task queue for batch orders, passes them to a {@link ClusterWorker}, and sends Temporal the
 * heartbeats.
 */
public final class TaskQueuePoller implements BatchActivity {
    private static final Duration BEAT = HEARTBEAT.dividedBy(4);

    /** A worker that declines would otherwise take every order, faster than those that work. */
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ClusterWorker clusterWorker;
    private final String name;
    private final WorkerFactory factory;
    private final Worker worker;
    private final ExecutorService batches = Executors.newCachedThreadPool();
    private volatile long restUntil = System.nanoTime();

    public TaskQueuePoller(TemporalConnection connection, ClusterWorker clusterWorker, int slots) {
        this.clusterWorker = clusterWorker;
        name = connection.identity();
        factory = WorkerFactory.newInstance(connection.client());
        worker = factory.newWorker(
                connection.queue(),
                WorkerOptions.newBuilder()
                        .setMaxConcurrentActivityExecutionSize(slots)
                        .setMaxConcurrentActivityTaskPollers(Math.min(slots, 2))
                        .setMaxHeartbeatThrottleInterval(BEAT)
                        .build());
    }

    /** Serves until {@code control} is drained, and then until the batches in hand have ended. */
    public void serve(Control control, Runnable ready) {
        worker.registerActivitiesImplementations(this);
        factory.start();
        ready.run();
        while (!control.draining()) {
            boolean resting = restUntil - System.nanoTime() > 0 || clusterWorker.stalled();
            if (resting && !worker.isSuspended()) {
                worker.suspendPolling();
            } else if (!resting && worker.isSuspended()) {
                worker.resumePolling();
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            if (Thread.interrupted()) {
                control.cancel();
            }
        }
        factory.shutdown();
        batches.shutdown();
        try {
            batches.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS);
            factory.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            control.cancel();
            Thread.currentThread().interrupt();
        } finally {
            factory.shutdownNow();
        }
    }

    @Override
    public BatchReceipt take(BatchOrder order) {
        ActivityExecutionContext context = Activity.getExecutionContext();
        try {
            // On a thread of its own, since a heartbeat blocks while the server is away.
            Future<BatchReceipt> taken = batches.submit(() -> clusterWorker.take(order));
            while (true) {
                try {
                    BatchReceipt receipt = taken.get(1, TimeUnit.SECONDS);
                    if (receipt.answer() != BatchReceipt.Answer.TAKEN) {
                        restUntil = System.nanoTime() + REST_NANOS;
                    }
                    return receipt;
                } catch (TimeoutException stillWorking) {
                    if (!clusterWorker.stalled()) {
                        beat(context);
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new BatchReceipt(BatchReceipt.Answer.LOST, name);
        } catch (ExecutionException | java.util.concurrent.RejectedExecutionException e) {
            // An exception would put its message into the history.
            return new BatchReceipt(BatchReceipt.Answer.LOST, name);
        }
    }

    /** Returns whether Temporal heard it. The batch goes on either way, since only its coordinator takes it back. */
    private static boolean beat(ActivityExecutionContext context) {
        try {
            context.heartbeat(null);
            return true;
        } catch (ActivityCompletionException unheard) {
            return false;
        }
    }
}
