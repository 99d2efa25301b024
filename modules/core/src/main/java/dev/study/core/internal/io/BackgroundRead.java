package dev.study.core.internal.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A read that runs on another thread. Its failure is thrown on the thread that asks for the result. */
public final class BackgroundRead<T> {
    private static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "study-reader");
        thread.setDaemon(true);
        return thread;
    });

    private final CompletableFuture<T> outcome;

    private BackgroundRead(CompletableFuture<T> outcome) {
        this.outcome = outcome;
    }

    public interface Reading<T> {
        T read() throws IOException;
    }

    public static <T> BackgroundRead<T> start(Reading<T> reading) {
        return new BackgroundRead<>(CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return reading.read();
                    } catch (IOException e) {
                        throw new CompletionException(e);
                    }
                },
                THREADS));
    }

    public T get() throws IOException {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            if (e.getCause() instanceof Error cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Waits for it, and ignores its failure. */
    public void abandon(Consumer<T> release) {
        outcome.thenAccept(release).exceptionally(failure -> null).join();
    }

    /**
     * Makes parts 0 to {@code count - 1}, every second one in the background, and gives them to the reader in order.
     */
    public static <T> void inOrder(int count, IntFunction<T> part, Consumer<T> reader) {
        BackgroundRead<T> odd = startPart(1, count, part);
        try {
            for (int even = 0; even < count; even += 2) {
                reader.accept(part.apply(even));
                if (odd != null) {
                    T made = odd.get();
                    odd = startPart(even + 3, count, part);
                    reader.accept(made);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            if (odd != null) {
                odd.abandon(unread -> {});
            }
        }
    }

    private static <T> @Nullable BackgroundRead<T> startPart(int number, int count, IntFunction<T> part) {
        return number < count ? start(() -> part.apply(number)) : null;
    }
}
