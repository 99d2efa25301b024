package dev.study.models.client;

import static java.util.Objects.requireNonNullElse;

import dev.study.models.transport.Transport;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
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

    /** The deadline passed. It is told apart from any timeout of a caller's transport, which is a lost connection. */
    static final class DeadlineException extends IOException {}

    /** Sends the request. Whatever ends a wait, here or on the reply's body, is thrown as an {@link IOException}. */
    Transport.Response send(Transport transport, Transport.Request request) throws IOException {
        Transport.Response begun = await(() -> {
            Transport.Response response = transport.send(request, aborted::thenRun);
            body = response.body();
            return response;
        });
        return new Transport.Response(begun.status(), begun.headers(), new CancellableBody(begun.body()));
    }

    private final class CancellableBody extends InputStream {
        private final InputStream source;

        CancellableBody(InputStream source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            return await(source::read);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return await(() -> source.read(into, offset, length));
        }
    }

    /** An interrupt stays set on the thread. */
    private <T> T await(Callable<T> step) throws IOException {
        var task = new FutureTask<>(step);
        pending = task;
        if (aborted.isDone() || Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
        long left = allowedNanos - (System.nanoTime() - began);
        if (left <= 0) {
            throw new DeadlineException();
        }
        io.execute(task);
        try {
            return task.get(left, TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            Throwable error = requireNonNullElse(e.getCause(), e);
            throw error instanceof IOException failed ? failed : new IOException(Text.reason(error), error);
        } catch (TimeoutException e) {
            throw new DeadlineException();
        } catch (CancellationException e) {
            throw new InterruptedIOException();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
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
