package dev.study.process.internal;

import dev.study.process.internal.ProcessResult.Ending;
import dev.study.spi.internal.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one program to its end, and leaves nothing of its tree running. */
public final class ProcessRunner {
    /** For a caller that keeps the time itself, and cancels. */
    public static final Duration NO_DEADLINE = ChronoUnit.FOREVER.getDuration();

    /** In place of a limit on output, for a program whose output nobody wants. */
    public static final long DISCARD = -1;

    /** The most that a Java string can be relied on to hold. */
    private static final long LARGEST_OUTPUT = 1L << 30;

    private final LaunchSpec launch;
    private final ObjIntConsumer<byte[]> onStderr;
    private final CompletableFuture<Ending> cutShort = new CompletableFuture<>();
    private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    private final AtomicLong printed = new AtomicLong();
    private volatile @Nullable ChildProcess running;

    public ProcessRunner(LaunchSpec launch) {
        this(launch, (bytes, length) -> {});
    }

    /** {@code onStderr} sees all of standard error as it comes, and must not block. */
    public ProcessRunner(LaunchSpec launch, ObjIntConsumer<byte[]> onStderr) {
        this.launch = launch;
        this.onStderr = onStderr;
    }

    /** Stops the program, or keeps it from starting. It returns at once, and any thread may call it. */
    public void cancel() {
        cut(Ending.CANCELLED);
    }

    /**
     * Starts the program, feeds it and waits. Call it once.
     *
     * @param mostOutput the bytes of standard output above which the program is stopped
     * @throws IOException when the program could not be started, or its tree could not be stopped
     */
    public ProcessResult complete(byte[] input, long mostOutput, Duration time) throws IOException {
        if (cutShort.isDone()) {
            return new ProcessResult(Ending.CANCELLED, -1, new byte[0], 0, "");
        }
        ChildProcess child = ChildProcess.start(launch, onStderr);
        OptionalInt exit;
        try (child) {
            running = child;
            CompletableFuture<Void> drained = CompletableFuture.allOf(
                    BackgroundPipes.drain(
                            child.stdout(),
                            (bytes, length) -> take(bytes, length, Math.min(mostOutput, LARGEST_OUTPUT))),
                    child.stderrEnded());
            BackgroundPipes.feed(child.stdin(), input);
            exit = child.await(cutShort.isDone() ? Duration.ZERO : time);
            if (exit.isPresent()) {
                BackgroundPipes.await(CompletableFuture.anyOf(drained, cutShort), ChildProcess.GRACE);
            } else {
                cutShort.complete(Ending.TIMED_OUT);
            }
            if (Thread.currentThread().isInterrupted()) {
                cutShort.obtrudeValue(Ending.CANCELLED);
            }
            if (!child.stop()) {
                throw new IOException("a process that it started could not be stopped");
            }
            BackgroundPipes.awaitLastBytes(drained);
            if (child.neverRan()) {
                throw new IOException(
                        Text.line(child.stderr().substring("setsid: ".length()).strip())
                                + "; if it is a script, check its #! line and that its lines do not end in CRLF");
            }
        }
        byte[] output = stdout.toByteArray();
        return new ProcessResult(
                cutShort.getNow(Ending.EXITED), exit.orElse(-1), output, printed.get(), child.stderr());
    }

    private boolean take(byte[] bytes, int length, long most) {
        boolean fits = printed.addAndGet(length) <= most || most == DISCARD;
        if (!fits) {
            cut(Ending.OVERSIZED);
        }
        stdout.write(bytes, 0, (int) Math.max(0, Math.min(length, most - stdout.size())));
        return fits;
    }

    private void cut(Ending why) {
        cutShort.complete(why);
        ChildProcess child = running;
        if (child != null) {
            child.stopSoon();
        }
    }
}
