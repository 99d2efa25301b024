package dev.study.core.internal.series;

import dev.study.core.StudyException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** The models that a series' trials are waiting for, and why they stopped waiting if they did. */
public final class OutageWatch {
    /** A waiting trial says so several times in this time. */
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Map<String, Long> heardAt = new ConcurrentHashMap<>();
    private final AtomicReference<String> suspension = new AtomicReference<>();
    private final Predicate<String> answeredElsewhere;

    /** The cause of the exception with which a series stops unsealed. Its message has no fix. */
    public static final class OutOfPatienceException extends Exception {
        OutOfPatienceException(String why) {
            super(why);
        }
    }

    /** {@code answeredElsewhere} says whether a model has answered another process of this series. */
    public OutageWatch(Predicate<String> answeredElsewhere) {
        this.answeredElsewhere = answeredElsewhere;
    }

    boolean answeredElsewhere(String model) {
        return answeredElsewhere.test(model);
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

    public Optional<String> suspension() {
        return Optional.ofNullable(suspension.get());
    }

    /** {@code command} is the one that carries on with the series. */
    public static StudyException stopped(String why, String command) {
        return new StudyException(
                StudyException.Code.FAULT,
                why + "\n  fix: when it is back, carry on with " + command,
                new OutOfPatienceException(why));
    }
}
