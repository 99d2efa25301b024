package dev.study.core.result;

import dev.study.core.Evidence;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A trial's evidence and calls, as lists that are read when either is first used. Any thread may use them. */
final class DeferredHistory {
    private record Loaded(List<Evidence> evidence, List<Call> calls) {}

    private final Supplier<History> read;
    private @Nullable Loaded loaded;

    DeferredHistory(Supplier<History> read) {
        this.read = read;
    }

    List<Evidence> evidence() {
        return view(() -> load().evidence());
    }

    List<Call> calls() {
        return view(() -> load().calls());
    }

    private synchronized Loaded load() {
        if (loaded == null) {
            History history = read.get();
            loaded = new Loaded(history.evidence(), history.distinctCalls());
        }
        return loaded;
    }

    private static <T> List<T> view(Supplier<List<T>> items) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return items.get().get(index);
            }

            @Override
            public int size() {
                return items.get().size();
            }
        };
    }
}
