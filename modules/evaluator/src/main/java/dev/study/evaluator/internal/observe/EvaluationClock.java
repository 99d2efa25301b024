package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Tracks an evaluation's elapsed time, its deadline, that of the current turn, and whether it has been stopped. */
public final class EvaluationClock {
    private final long start = System.nanoTime();
    private final long duration;
    private final BooleanSupplier stopped;

    private long mostHeld;
    private long heldNanos;
    private long heldSince;
    private int holds;

    private volatile long limit = Long.MAX_VALUE;
    private volatile boolean interrupted;

    /** @param stopped whether the user has asked it to stop */
    public EvaluationClock(long duration, BooleanSupplier stopped) {
        this.duration = duration;
        this.stopped = stopped;
    }

    /** Milliseconds, without those in which the clock was held. */
    public synchronized long elapsed() {
        long now = System.nanoTime();
        long held = heldNanos + (holds > 0 ? now - heldSince : 0);
        return TimeUnit.NANOSECONDS.toMillis(now - start - Math.min(held, TimeUnit.MILLISECONDS.toNanos(mostHeld)));
    }

    /** Lets the clock be held, for as long as the evaluation still ends within so many real milliseconds. */
    public synchronized void allowHoldsWithin(long millis) {
        mostHeld = Math.max(0, millis - duration);
    }

    /** Runs a wait for a provider, during which the clock stands still. */
    public void hold(Runnable wait) {
        synchronized (this) {
            heldSince = holds++ == 0 ? System.nanoTime() : heldSince;
        }
        try {
            wait.run();
        } finally {
            synchronized (this) {
                heldNanos += --holds == 0 ? System.nanoTime() - heldSince : 0;
            }
        }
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
