package dev.study.drivers.internal.worker;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Creates daemon threads, which never keep the JVM alive, and waits for events on them. */
final class DaemonThreads {
    static final ExecutorService SHARED = Executors.newCachedThreadPool(DaemonThreads::daemon);

    private DaemonThreads() {}

    static ExecutorService single() {
        return Executors.newSingleThreadExecutor(DaemonThreads::daemon);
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
