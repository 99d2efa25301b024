package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.environment.Environment;
import dev.study.spi.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** The channel to a worker that runs in a child process. */
final class ProcessWorkerChannel implements WorkerChannel {
    /**
     * How long to wait for the last frames of a worker that has exited, and for the exit of one that has sent its last
     * frame.
     */
    private static final Duration LINGER = Duration.ofMillis(800);

    private record Outgoing(byte[] line, Runnable leaving) {}

    private static final Outgoing END = new Outgoing(new byte[0], () -> {});

    private final ChildProcess child;
    private final Environment.Program program;
    private final Listener listener;
    private final BlockingQueue<Outgoing> outbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private ProcessWorkerChannel(ChildProcess child, Environment.Program program, Listener listener) {
        this.program = program;
        this.child = child;
        this.listener = listener;
    }

    static WorkerChannel start(LaunchSpec launch, Environment environment, Listener listener) throws IOException {
        ProcessWorkerChannel peer = start(environment.prepare(launch), listener);
        DaemonThreads.SHARED.execute(peer::read);
        DaemonThreads.SHARED.execute(peer::write);
        DaemonThreads.SHARED.execute(peer::watchExit);
        return peer;
    }

    private static ProcessWorkerChannel start(Environment.Program program, Listener listener) throws IOException {
        try {
            return new ProcessWorkerChannel(program.start(), program, listener);
        } catch (IOException e) {
            program.close();
            throw e;
        }
    }

    @Override
    public void send(byte[] line, Runnable leaving) {
        outbox.add(new Outgoing(line, leaving));
    }

    private void write() {
        try (OutputStream out = child.stdin()) {
            for (Outgoing next = outbox.take(); next.line().length > 0; next = outbox.take()) {
                next.leaving().run();
                out.write(next.line());
                out.write('\n');
                out.flush();
            }
        } catch (IOException | InterruptedException unread) {
            // A worker that stops reading shows by its exit or its silence.
        }
    }

    private void read() {
        try (InputStream in = child.stdout()) {
            split(in);
        } catch (WorkerProtocolException broken) {
            listener.ended(Cause.CRASH, String.valueOf(broken.getMessage()));
        } catch (OutOfMemoryError e) {
            // Left unsaid, the silence would count as the worker's own.
            listener.ended(Cause.INFRASTRUCTURE, "sent more than Study had memory for; lower the concurrency");
        } catch (IOException closedPipe) {
            // It has ended, like one that was read to its end.
        }
        drained.complete(null);
        if (child.await(LINGER).isEmpty()) {
            listener.ended(Cause.CRASH, "closed its stdout");
        }
    }

    private void split(InputStream in) throws IOException {
        var line = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int size = in.read(buffer); size >= 0 && !closed.isDone(); size = in.read(buffer)) {
            int from = 0;
            for (int i = 0; i < size; i++) {
                if (buffer[i] == '\n') {
                    line.write(buffer, from, i - from);
                    listener.line(line.toByteArray());
                    line = new ByteArrayOutputStream();
                    from = i + 1;
                }
            }
            if (line.size() + size - from > WorkerFrames.LARGEST) {
                throw WorkerFrames.oversized();
            }
            line.write(buffer, from, size - from);
        }
        if (line.size() > 0 && !closed.isDone()) {
            throw new WorkerProtocolException(
                    "printed " + Text.quote(line.toString(UTF_8)) + " and no line feed, which is not a frame");
        }
    }

    /** The end of stdout cannot be relied on to show an exit, since a descendant may hold the pipe. */
    private void watchExit() {
        int exit = child.await(ProcessRunner.NO_DEADLINE).orElse(-1);
        DaemonThreads.await(LINGER.toMillis(), drained, closed);
        child.close();
        reportEnvironmentsEnding(exit);
        if (child.neverRan()) {
            listener.ended(
                    Cause.INFRASTRUCTURE,
                    "could not be run: " + Text.line(child.stderr().strip()));
        } else {
            listener.ended(Cause.CRASH, describe(exit));
        }
    }

    /** A listener keeps the first ending that it is told of. */
    private void reportEnvironmentsEnding(int exit) {
        try (program) {
            if (!closed.isDone()) {
                program.ended(exit, child.stderr()).ifPresent(limit -> listener.ended(Cause.CAPACITY, limit));
            }
        } catch (IOException e) {
            listener.ended(Cause.INFRASTRUCTURE, "could not be run: " + e.getMessage());
        }
    }

    private String describe(int exit) {
        return new ProcessResult(ProcessResult.Ending.EXITED, exit, new byte[0], 0, child.stderr()).describe();
    }

    @Override
    public Optional<String> awaitEnd() {
        outbox.add(END);
        int exit = child.await(LINGER).orElse(0);
        close();
        return exit == 0 ? Optional.empty() : Optional.of(describe(exit));
    }

    @Override
    public String stderr() {
        return child.stderr();
    }

    @Override
    public void close() {
        closed.complete(null);
        outbox.add(END);
        child.close();
    }
}
