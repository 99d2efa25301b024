package dev.study.core.internal.cluster;

import java.util.concurrent.CompletableFuture;

/** A queue that hands each order to one worker, and watches that worker. Neither method blocks. */
public interface Courier {
    /** The receipt comes however the order ends, and never as an exception. */
    CompletableFuture<Receipt> send(Order order);

    /** Takes back an order that no worker has begun, if it can. */
    void withdraw(Order order);
}
