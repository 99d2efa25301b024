package dev.study.core;

import java.util.function.Consumer;

/** Lets another thread watch a run's progress and stop it. A stopped run is left unsealed, and can be resumed. */
public final class Control {
    private final Consumer<Progress> listener;
    private volatile boolean draining;
    private volatile boolean cancelled;

    public Control() {
        this(progress -> {});
    }

    /** {@code listener} is called a few times a second, and once at the end. It must not block. */
    public Control(Consumer<Progress> listener) {
        this.listener = listener;
    }

    /** Starts no more trials, and lets the running ones end. */
    public void drain() {
        draining = true;
    }

    /** Starts no more trials, and cancels the running ones. */
    public void cancel() {
        draining = true;
        cancelled = true;
    }

    public boolean draining() {
        return draining;
    }

    public boolean cancelled() {
        return cancelled;
    }

    public Consumer<Progress> listener() {
        return listener;
    }
}
