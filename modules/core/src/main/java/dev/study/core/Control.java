package dev.study.core;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets another thread watch a run's progress and stop it. A stopped run is left unsealed, and can be resumed. */
public final class Control {
    private final Consumer<Progress> listener;
    private final @Nullable Control leader;
    private volatile boolean draining;
    private volatile boolean cancelled;

    public Control() {
        this(progress -> {});
    }

    /** {@code listener} is called a few times a second, and once at the end. It must not block. */
    public Control(Consumer<Progress> listener) {
        this(listener, null);
    }

    private Control(Consumer<Progress> listener, @Nullable Control leader) {
        this.listener = listener;
        this.leader = leader;
    }

    /** One for work within this run, which stops when this does and shows no progress. */
    public Control unwatched() {
        return new Control(progress -> {}, this);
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
        return draining || (leader != null && leader.draining());
    }

    public boolean cancelled() {
        return cancelled || (leader != null && leader.cancelled());
    }

    public Consumer<Progress> listener() {
        return listener;
    }
}
