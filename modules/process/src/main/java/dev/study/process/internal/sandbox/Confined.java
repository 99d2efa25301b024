package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.Child;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;

/** A long-lived program in a sandbox, such as a service. It has no input, and its output is kept up to the cap. */
public final class Confined implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Confinement confinement;
    private final Child child;
    private final Printed stdout;

    private Confined(Confinement confinement, Caps caps) throws IOException {
        this.confinement = confinement;
        stdout = new Printed(caps.outputBytes(), () -> confinement.stop(Cap.OUTPUT));
        var printed = new AtomicLong();
        child = confinement.start((bytes, length) -> {
            if (printed.addAndGet(length) > caps.outputBytes()) {
                confinement.stop(Cap.OUTPUT);
            }
        });
    }

    static Confined start(Confinement confinement, Caps caps) throws IOException {
        Runnable undo = confinement::close;
        try {
            var confined = new Confined(confinement, caps);
            undo = confined::close;
            Background.run(confined::drain);
            confined.child.stdin().close();
            confined.awaitStart();
            undo = () -> {};
            return confined;
        } finally {
            undo.run();
        }
    }

    private void awaitStart() throws IOException {
        long start = System.nanoTime();
        while (!confinement.started()) {
            if (child.await(Duration.ofMillis(2)).isPresent() || System.nanoTime() - start > PATIENCE.toNanos()) {
                if (!confinement.started()) {
                    child.close();
                    confinement.requireStarted(child.stderr());
                }
            } else if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("stopped while the sandbox was starting");
            }
        }
    }

    private void drain() {
        try (InputStream in = child.stdout()) {
            byte[] buffer = new byte[8192];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                stdout.add(buffer, length);
            }
        } catch (IOException closed) {
            // A pipe that was closed has ended.
        }
    }

    /** Its exit status, or nothing if it still runs after {@code time}. */
    public OptionalInt await(Duration time) {
        return child.await(time);
    }

    /** The cap that stopped it, if one has. */
    public Optional<Cap> cap() {
        return confinement.cap();
    }

    public String stdout() {
        return new String(stdout.bytes(), UTF_8);
    }

    /** The end of standard error so far. */
    public String stderr() {
        return child.stderr();
    }

    /** Sends the program SIGTERM, and gives it {@code time} to end. Close it afterwards. */
    public void terminate(Duration time) {
        confinement.terminate();
        child.await(time);
    }

    /** Kills all that runs in the sandbox, and waits until it is gone. */
    @Override
    public void close() {
        try (confinement) {
            child.close();
        }
    }
}
