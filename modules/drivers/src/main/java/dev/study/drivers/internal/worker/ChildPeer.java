package dev.study.drivers.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Cause;
import dev.study.core.internal.io.Text;
import dev.study.models.internal.chain.Listener;
import dev.study.process.internal.Child;
import dev.study.process.internal.Finished;
import dev.study.process.internal.Launch;
import dev.study.process.internal.Run;
import dev.study.process.internal.sandbox.Confinement;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A worker in a process of its own. */
final class ChildPeer implements Peer {
    /** For the last frames of a worker that has exited, and for the exit of one that has said its last. */
    private static final Duration LINGER = Duration.ofMillis(800);

    private record Outgoing(byte[] line, Runnable leaving) {}

    private static final Outgoing END = new Outgoing(new byte[0], () -> {});

    private final Child child;
    private final Optional<Confinement> confinement;
    private final Listener listener;
    private final BlockingQueue<Outgoing> outbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private ChildPeer(Child child, Optional<Confinement> confinement, Listener listener) {
        this.confinement = confinement;
        this.child = child;
        this.listener = listener;
    }

    static Peer start(Launch launch, Optional<Sandbox> sandbox, Listener listener) throws IOException {
        ChildPeer peer = sandbox.isPresent()
                ? confined(sandbox.get().confine(launch), listener)
                : new ChildPeer(Child.start(launch), Optional.empty(), listener);
        Threads.SHARED.execute(peer::read);
        Threads.SHARED.execute(peer::write);
        Threads.SHARED.execute(peer::watchExit);
        return peer;
    }

    private static ChildPeer confined(Confinement confinement, Listener listener) throws IOException {
        try {
            return new ChildPeer(confinement.start((bytes, length) -> {}), Optional.of(confinement), listener);
        } catch (IOException e) {
            confinement.close();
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
        } catch (Violation broken) {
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
            if (line.size() + size - from > Frames.LARGEST) {
                throw Frames.oversized();
            }
            line.write(buffer, from, size - from);
        }
        if (line.size() > 0 && !closed.isDone()) {
            throw new Violation(
                    "printed " + Text.quote(line.toString(UTF_8)) + " and no line feed, which is not a frame");
        }
    }

    /** The end of stdout cannot be relied on to show an exit, since a descendant may hold the pipe. */
    private void watchExit() {
        int exit = child.await(Run.NO_DEADLINE).orElse(-1);
        Threads.await(LINGER.toMillis(), drained, closed);
        child.close();
        confinement.ifPresent(this::sayWhatTheSandboxDid);
        if (child.neverRan()) {
            listener.ended(
                    Cause.INFRASTRUCTURE,
                    "could not be run: " + Text.line(child.stderr().strip()));
        } else {
            listener.ended(Cause.CRASH, describe(exit));
        }
    }

    /** A listener keeps the first ending that it is told of. */
    private void sayWhatTheSandboxDid(Confinement sandbox) {
        try (sandbox) {
            sandbox.requireStarted(child.stderr());
            sandbox.finalCap().ifPresent(cap -> listener.ended(Cause.CAPACITY, sandbox.describe(cap)));
        } catch (SandboxException e) {
            listener.ended(Cause.INFRASTRUCTURE, "could not be run: " + e.getMessage());
        }
    }

    private String describe(int exit) {
        return new Finished(Finished.Ending.EXITED, exit, new byte[0], 0, child.stderr()).describe();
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
