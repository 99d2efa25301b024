package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Tracks an evaluation's elapsed time, its deadline, that of the current turn, and whether it has been stopped. */
public final class EvaluationClock {
    private final long start = System.nanoTime();
    private final long duration;
    private final BooleanSupplier stopped;

    private volatile long limit = Long.MAX_VALUE;
    private volatile boolean interrupted;

    /** @param stopped whether the user has asked it to stop */
    public EvaluationClock(long duration, BooleanSupplier stopped) {
        this.duration = duration;
        this.stopped = stopped;
    }

    /** Milliseconds. */
    public long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    public long duration() {
        return duration;
    }

    /** Cuts short any action that runs past this time, which is the end of a turn's window. */
    public void limit(long until) {
        limit = until;
    }

    /** Keeps an interrupt that was cleared so that the record can be written. It stops the evaluation. */
    public void noteInterrupt() {
        interrupted = true;
    }

    public boolean interrupted() {
        return interrupted;
    }

    public boolean stopped() {
        return interrupted || stopped.getAsBoolean();
    }

    public void requireRunning() throws ObservationRefusedException {
        if (stopped() || Thread.currentThread().isInterrupted()) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.STOPPED, "the evaluation was stopped");
        }
        if (elapsed() >= duration) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.OUT_OF_TIME,
                    "the evaluation used up its budget.duration of " + duration + " ms");
        }
        if (elapsed() >= limit) {
            throw new ObservationRefusedException(
                    ObservationRefusedException.Code.OUT_OF_TIME, "the turn ran out of time");
        }
    }
}
