package dev.study.temporal.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.cluster.internal.BatchOrder;
import dev.study.cluster.internal.BatchReceipt;
import dev.study.cluster.internal.WorkQueue;
import dev.study.spi.internal.Text;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A {@link WorkQueue} that sends each order as a Temporal workflow. Coordinators run the workflows and workers only the
 * activities, so that a worker which hangs holds up nothing but its own batches.
 */
public final class TemporalWorkQueue implements WorkQueue, AutoCloseable {
    private static final int SENDERS = 8;

    private final TemporalConnection connection;
    private final Consumer<String> notices;
    private final WorkerFactory workflows;
    private final ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    private final Map<BatchOrder, SentOrder> open = new ConcurrentHashMap<>();
    private final AtomicBoolean unreachable = new AtomicBoolean();

    private record SentOrder(
            CompletableFuture<WorkflowStub> started,
            CompletableFuture<BatchReceipt> receipt,
            AtomicBoolean withdrawn) {}

    public TemporalWorkQueue(TemporalConnection connection, Consumer<String> notices) {
        this.connection = connection;
        this.notices = notices;
        workflows = WorkerFactory.newInstance(connection.client());
        workflows
                .newWorker(
                        connection.queue(),
                        WorkerOptions.newBuilder()
                                .setLocalActivityWorkerOnly(true)
                                // The check for stuck workflow code would trip on a machine that is only busy.
                                .setDefaultDeadlockDetectionTimeout(TimeUnit.MINUTES.toMillis(1))
                                .build())
                .registerWorkflowImplementationTypes(BatchWorkflow.SingleAttempt.class);
        workflows.start();
    }

    @Override
    public CompletableFuture<BatchReceipt> send(BatchOrder order) {
        var sent = new SentOrder(new CompletableFuture<>(), new CompletableFuture<>(), new AtomicBoolean());
        open.put(order, sent);
        sent.receipt().thenRun(() -> open.remove(order));
        senders.execute(() -> start(order, sent));
        return sent.receipt();
    }

    private void start(BatchOrder order, SentOrder sent) {
        String id = "study/" + order.result() + "/" + order.job() + "/" + order.batch();
        var options = WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(connection.queue())
                .build();
        while (!sent.withdrawn().get() && !Thread.currentThread().isInterrupted()) {
            WorkflowStub workflow = connection.client().newUntypedWorkflowStub("StudyBatch", options);
            try {
                workflow.start(order);
            } catch (WorkflowExecutionAlreadyStarted byAnEarlierTry) {
                workflow = connection.client().newUntypedWorkflowStub(id);
            } catch (RuntimeException e) {
                if (!unreachable.getAndSet(true)) {
                    notices.accept("Waiting: Temporal at " + connection.address() + " takes no work just now ("
                            + Text.line(Text.reason(requireNonNullElse(e.getCause(), e))) + ").");
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
                continue;
            }
            unreachable.set(false);
            sent.started().complete(workflow);
            workflow.getResultAsync(BatchReceipt.class)
                    .whenComplete(
                            (receipt, error) -> sent.receipt().complete(error == null ? receipt : BatchReceipt.LOST));
            return;
        }
        sent.receipt().complete(BatchReceipt.LOST);
    }

    @Override
    public void withdraw(BatchOrder order) {
        SentOrder sent = open.get(order);
        if (sent != null) {
            sent.withdrawn().set(true);
            // If this fails, the worker that gets the order finds no batch, and drops it.
            sent.started().thenAcceptAsync(workflow -> workflow.terminate("no longer needed"), senders);
        }
    }

    /** The last batches are known from the store to have ended a moment before their workflows have. */
    @Override
    public void close() {
        CompletableFuture.allOf(open.values().stream().map(SentOrder::receipt).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                .join();
        senders.shutdownNow();
        workflows.shutdownNow();
    }
}
