package dev.study.models.internal.provider;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * What this run has learned of a provider: its rate-limit pauses, whether it is reachable, and how far its token counts
 * exceed Study's bound. All trials share it. Times are from {@link System#nanoTime()}.
 */
public final class ProviderHealth {
    private static final long GIVE_UP_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Map<String, Long> excess = new ConcurrentHashMap<>();
    private long pausedUntil = System.nanoTime();
    private long answeredAt;
    private boolean everAnswered;
    private boolean down;

    /** Holds back every trial's next request, as a 429 asks. */
    public synchronized void pause(long millis) {
        long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        pausedUntil = until - pausedUntil > 0 ? until : pausedUntil;
    }

    public synchronized long pauseLeftMillis() {
        long left = pausedUntil - System.nanoTime();
        return left <= 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(left) + 1;
    }

    public synchronized void answered() {
        answeredAt = System.nanoTime();
        everAnswered = true;
        down = false;
    }

    /** A request has used up its resends without one connection. */
    public synchronized void unreachable() {
        down = !everAnswered || System.nanoTime() - answeredAt > GIVE_UP_NANOS;
    }

    /** Whether waiting for it has stopped being worth while: each request then tries once, until one connects. */
    public synchronized boolean down() {
        return down;
    }

    /** The most tokens by which a model's count has passed our own bound. */
    public long excess(String model) {
        return excess.getOrDefault(model, 0L);
    }

    public void noteExcess(String model, long tokens) {
        excess.merge(model, tokens, Math::max);
    }
}
