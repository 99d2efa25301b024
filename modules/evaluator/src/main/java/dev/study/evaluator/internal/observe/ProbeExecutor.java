package dev.study.evaluator.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs every action on one thread of its own, so that the clock can end an action that a delivery keeps from ending.
 */
final class ProbeExecutor implements AutoCloseable {
    private static final long LOOK_MILLIS = 50;
    private static final long PATIENCE_SECONDS = 30;

    interface Action<T> {
        T run() throws IOException, ObservationRefusedException;
    }

    private final EvaluationClock clock;
    private final Runnable abort;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        var daemon = new Thread(work, "study-observer");
        daemon.setDaemon(true);
        return daemon;
    });

    /** @param abort ends what an interrupt does not */
    ProbeExecutor(EvaluationClock clock, Runnable abort) {
        this.clock = clock;
        this.abort = abort;
    }

    <T> T run(Action<T> action) throws ObservationRefusedException {
        clock.requireRunning();
        Future<T> result = thread.submit(action::run);
        try {
            while (true) {
                try {
                    return result.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    clock.requireRunning();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    clock.requireRunning();
                } catch (ExecutionException e) {
                    Throwable cause = requireNonNull(e.getCause());
                    throw cause instanceof ObservationRefusedException refusal
                            ? refusal
                            : new ObservationRefusedException(
                                    ObservationRefusedException.Code.INFRASTRUCTURE, Text.reason(cause));
                }
            }
        } finally {
            if (result.cancel(true)) {
                abort.run();
            }
        }
    }

    /** Runs {@code last} after whatever is still ending, whatever the clock says. */
    void finish(Runnable last) {
        boolean interrupted = Thread.interrupted();
        try {
            thread.submit(last).get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
            abort.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
