package dev.study.process.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Moves bytes to and from children on background threads, so that no full pipe can block anyone. */
final class BackgroundPipes {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "study-child");
        thread.setDaemon(true);
        return thread;
    });

    private BackgroundPipes() {}

    interface Sink {
        /** Returns whether more is wanted. */
        boolean take(byte[] bytes, int length);
    }

    static void inBackground(Runnable work) {
        THREADS.execute(work);
    }

    /** Reads a stream to its end. The result completes then. */
    static CompletableFuture<Void> drain(InputStream in, Sink sink) {
        var reading = new CompletableFuture<Void>();
        var ended = new CompletableFuture<Void>();
        inBackground(() -> {
            // The JDK closes a pipe when the child exits unless its monitor is held, and would so drop the last
            // output of a filter such as tee.
            synchronized (in) {
                reading.complete(null);
                try (in) {
                    byte[] buffer = new byte[8192];
                    int length = in.read(buffer);
                    while (length >= 0 && sink.take(buffer, length)) {
                        length = in.read(buffer);
                    }
                } catch (IOException closed) {
                    // A pipe that was closed has ended.
                } catch (OutOfMemoryError e) {
                    // What was read so far must not pass for the whole.
                    ended.completeExceptionally(e);
                } finally {
                    ended.complete(null);
                }
            }
        });
        reading.join();
        return ended;
    }

    static void feed(OutputStream out, byte[] bytes) {
        inBackground(() -> {
            try (out) {
                out.write(bytes);
            } catch (IOException unread) {
                // A program need not read its input.
            }
        });
    }

    /**
     * Gives the reader of a stopped tree 200 ms to come to the end, which a daemon that holds the pipe can keep it from.
     * The time is taken in steps, so that a pause of the whole process, which stops the reader too, uses up only one.
     */
    static void awaitLastBytes(Future<?> drained) {
        for (int step = 0; step < 40; step++) {
            if (await(drained, Duration.ofMillis(5))) {
                return;
            }
        }
    }

    /** Whether {@code event} happens within {@code time}. An interrupt ends the wait, and stays set. */
    static boolean await(Future<?> event, Duration time) {
        try {
            event.get(TimeUnit.NANOSECONDS.convert(time), TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return event.isDone();
        } catch (TimeoutException e) {
            return false;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof OutOfMemoryError memory) {
                throw memory;
            }
            throw new IllegalStateException(e);
        }
    }
}
