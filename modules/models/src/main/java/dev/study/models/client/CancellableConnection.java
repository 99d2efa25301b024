package dev.study.models.client;

import static java.util.Objects.requireNonNull;

import dev.study.models.transport.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One request's I/O, done on a thread of its own. A blocked socket ignores an interrupt, and a caller's transport may
 * ignore a cancel; this way neither can hold the thread that waits.
 */
final class CancellableConnection implements AutoCloseable {
    private final ExecutorService io = Executors.newSingleThreadExecutor(task -> {
        var thread = new Thread(task, "study-model-call");
        thread.setDaemon(true);
        return thread;
    });
    private final CompletableFuture<Boolean> aborted = new CompletableFuture<>();
    private final long began = System.nanoTime();
    private final long allowedNanos;
    private volatile @Nullable Future<?> pending;
    private volatile @Nullable InputStream body;

    CancellableConnection(Duration deadline) {
        allowedNanos = TimeUnit.NANOSECONDS.convert(deadline);
    }

    Transport.Response send(Transport transport, Transport.Request request)
            throws ExecutionException, InterruptedException, TimeoutException {
        return await(() -> {
            Transport.Response response = transport.send(request, aborted::thenRun);
            body = response.body();
            return response;
        });
    }

    /** The next bytes of the reply, or none at its end. */
    byte[] read() throws ExecutionException, InterruptedException, TimeoutException {
        return await(() -> {
            byte[] buffer = new byte[8192];
            return Arrays.copyOf(buffer, Math.max(0, requireNonNull(body).read(buffer)));
        });
    }

    /** Throws {@link CancellationException} once aborted. */
    private <T> T await(Callable<T> step) throws ExecutionException, InterruptedException, TimeoutException {
        var task = new FutureTask<>(step);
        pending = task;
        if (aborted.isDone()) {
            throw new CancellationException();
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long left = allowedNanos - (System.nanoTime() - began);
        if (left <= 0) {
            throw new TimeoutException();
        }
        io.execute(task);
        return task.get(left, TimeUnit.NANOSECONDS);
    }

    /** Drops the connection, which tells the server to stop. Any thread may call it. */
    void abort() {
        aborted.complete(true);
        Future<?> task = pending;
        if (task != null) {
            task.cancel(true);
        }
    }

    /** Releases the reply after any step that is still running, so also one that begins too late. */
    @Override
    public void close() {
        io.execute(() -> {
            try {
                InputStream opened = body;
                if (opened != null) {
                    opened.close();
                }
            } catch (IOException ignored) {
                // The call has its outcome, and this cannot change it.
            }
        });
        io.shutdown();
    }
}
