package dev.study.drivers.internal.worker;

import dev.study.core.Cause;
import java.io.IOException;
import java.util.Optional;

/** Carries lines to and from a worker, wherever it runs. */
interface WorkerChannel extends AutoCloseable {
    /** Receives a worker's lines, on one thread at a time. */
    interface Listener {
        void line(byte[] line);

        /** Nothing more will come. {@code how} is to follow the worker's name. */
        void ended(Cause cause, String how);
    }

    /** Starts a worker. */
    interface Starter {
        WorkerChannel start(Listener listener) throws IOException;
    }

    /** Sends a line without blocking. {@code leaving} runs when the lines before it have been taken. */
    void send(byte[] line, Runnable leaving);

    /** Lets a worker that has answered {@code close} end by itself. Says how it ended, if that was with an error. */
    default Optional<String> awaitEnd() {
        return Optional.empty();
    }

    /** The end of what it printed besides frames. */
    default String stderr() {
        return "";
    }

    /** Stops the worker, or abandons one that cannot be stopped. */
    @Override
    void close();
}
