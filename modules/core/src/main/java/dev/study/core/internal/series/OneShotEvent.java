package dev.study.core.internal.series;

import dev.study.core.internal.driver.ModelCallContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An event that fires at most once, and the actions that subscribe to it. */
final class OneShotEvent {
    private final Set<Runnable> actions = new LinkedHashSet<>();
    private boolean raised;

    ModelCallContext.Subscription subscribe(Runnable action) {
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
