package dev.study.core.internal.series;

import dev.study.core.internal.driver.Trial;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Something that happens at most once, and the actions that wait for it. */
final class Signal {
    private final Set<Runnable> actions = new LinkedHashSet<>();
    private boolean raised;

    Trial.Subscription subscribe(Runnable action) {
        synchronized (this) {
            if (!raised) {
                actions.add(action);
                return () -> withdraw(action);
            }
        }
        action.run();
        return () -> {};
    }

    private synchronized void withdraw(Runnable action) {
        actions.remove(action);
    }

    void raise() {
        List<Runnable> due;
        synchronized (this) {
            raised = true;
            due = List.copyOf(actions);
            actions.clear();
        }
        due.forEach(Runnable::run);
    }
}
