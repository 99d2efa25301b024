package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.OutputTail;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;

/** A long-lived program in a sandbox or a container, such as a service. It has no input, and its output is kept up to the cap. */
public final class SandboxedService implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int UNREAD_BYTES = 16 << 10;

    /** The end of what a program printed in some time. */
    public record Output(String stdout, String stderr) {}

    private final ServiceControl control;
    private final ChildProcess child;
    private final CappedOutputBuffer stdout;
    private final OutputTail unreadStdout = new OutputTail(UNREAD_BYTES);
    private final OutputTail unreadStderr = new OutputTail(UNREAD_BYTES);
    private final AtomicLong writes = new AtomicLong();

    private SandboxedService(ServiceControl control, SandboxResourceLimits caps) throws IOException {
        this.control = control;
        stdout = new CappedOutputBuffer(caps.outputBytes(), () -> control.stop(SandboxResource.OUTPUT));
        var printed = new AtomicLong();
        child = control.start((bytes, length) -> {
            unreadStderr.add(bytes, length);
            writes.incrementAndGet();
            if (printed.addAndGet(length) > caps.outputBytes()) {
                control.stop(SandboxResource.OUTPUT);
            }
        });
    }

    public static SandboxedService start(ServiceControl control, SandboxResourceLimits caps) throws IOException {
        Runnable undo = control::close;
        try {
            var confined = new SandboxedService(control, caps);
            undo = confined::close;
            SandboxDaemonThreads.run(confined::drain);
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
        while (!control.started()) {
            if (child.await(Duration.ofMillis(2)).isPresent() || System.nanoTime() - start > PATIENCE.toNanos()) {
                if (!control.started()) {
                    child.close();
                    control.requireStarted(child.stderr());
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
                unreadStdout.add(buffer, length);
                writes.incrementAndGet();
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
    public Optional<SandboxResource> cap() {
        return control.cap();
    }

    /** See {@link ServiceControl#sockets()}. */
    public List<String> sockets() {
        return control.sockets();
    }

    public String stdout() {
        return new String(stdout.bytes(), UTF_8);
    }

    /** The end of standard error so far. */
    public String stderr() {
        return child.stderr();
    }

    /** What it has printed since this was last called. */
    public Output takeOutput() {
        return new Output(unreadStdout.take(), unreadStderr.take());
    }

    /** A number that grows whenever it prints. */
    public long writes() {
        return writes.get();
    }

    /** Sends the program SIGTERM, and gives it {@code time} to end. Close it afterwards. */
    public void terminate(Duration time) {
        control.terminate();
        child.await(time);
    }

    /** Kills all that runs in the sandbox, and waits until it is gone. */
    @Override
    public void close() {
        try (control) {
            child.close();
        }
    }
}
