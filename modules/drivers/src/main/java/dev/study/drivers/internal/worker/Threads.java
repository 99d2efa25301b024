package dev.study.drivers.internal.worker;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Threads that never keep the JVM alive. */
final class Threads {
    static final ExecutorService SHARED = Executors.newCachedThreadPool(Threads::daemon);

    private Threads() {}

    static ExecutorService single() {
        return Executors.newSingleThreadExecutor(Threads::daemon);
    }

    static Thread daemon(Runnable work) {
        var thread = new Thread(work, "study-worker");
        thread.setDaemon(true);
        return thread;
    }

    /** Whether one of the events happens in time. An interrupt ends the wait, and stays set. */
    static boolean await(long milliseconds, CompletableFuture<?>... events) {
        try {
            CompletableFuture.anyOf(events).get(milliseconds, TimeUnit.MILLISECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }
}
