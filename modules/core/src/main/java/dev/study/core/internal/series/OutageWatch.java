package dev.study.core.internal.series;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** The models that a series' trials are waiting for, and why they stopped waiting if they did. */
public final class OutageWatch {
    /** A waiting trial says so several times in this time. */
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Map<String, Long> heardAt = new ConcurrentHashMap<>();
    private final AtomicReference<String> suspension = new AtomicReference<>();
    private final boolean resumed;

    OutageWatch(boolean resumed) {
        this.resumed = resumed;
    }

    boolean resumed() {
        return resumed;
    }

    void waitingFor(String model) {
        heardAt.put(model, System.nanoTime());
    }

    List<String> awaited() {
        return heardAt.entrySet().stream()
                .filter(heard -> System.nanoTime() - heard.getValue() < FRESH_NANOS)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    void suspend(String why) {
        suspension.compareAndSet(null, why);
    }

    Optional<String> suspension() {
        return Optional.ofNullable(suspension.get());
    }
}
