package dev.study.cluster.internal;

import java.util.concurrent.CompletableFuture;

/** A queue that hands each order to one worker, and watches that worker. Neither method blocks. */
public interface WorkQueue {
    /** The receipt comes however the order ends, and never as an exception. */
    CompletableFuture<BatchReceipt> send(BatchOrder order);

    /** Takes back an order that no worker has begun, if it can. */
    void withdraw(BatchOrder order);
}
