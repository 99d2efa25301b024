package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.Refusal;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The one clock of an evaluation. */
public final class Clock {
    private final long start = System.nanoTime();
    private final long duration;
    private final BooleanSupplier stopped;

    /** @param stopped whether the user has asked it to stop */
    public Clock(long duration, BooleanSupplier stopped) {
        this.duration = duration;
        this.stopped = stopped;
    }

    /** Milliseconds. */
    public long elapsed() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    public void requireRunning() throws Refusal {
        if (stopped.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new Refusal(Refusal.Code.STOPPED, "the evaluation was stopped");
        }
        if (elapsed() >= duration) {
            throw new Refusal(
                    Refusal.Code.OUT_OF_TIME, "the evaluation used up its budget.duration of " + duration + " ms");
        }
    }
}
