package dev.study.models.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Caches a pure function's values, for the few arguments that every call of a run repeats. */
public final class Memoizer<K, V> {
    private static final int MOST = 256;

    private final Map<K, V> values = new ConcurrentHashMap<>();
    private final Function<K, V> function;

    public Memoizer(Function<K, V> function) {
        this.function = function;
    }

    public V of(K argument) {
        V known = values.get(argument);
        if (known != null) {
            return known;
        }
        if (values.size() >= MOST) {
            values.clear();
        }
        return values.computeIfAbsent(argument, function);
    }
}
