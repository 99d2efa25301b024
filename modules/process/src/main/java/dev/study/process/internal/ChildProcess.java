package dev.study.process.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * A running program and everything that it starts. Any thread may call it.
 *
 * <p>When the program ends by itself, the rest of its tree is stopped within a second, so a reader of {@link #stdout()}
 * comes to the end. A daemon that has left both its parent and the session is for {@link ScratchFolder} to find.
 */
public final class ChildProcess implements AutoCloseable {
    /** How long descendants may go on writing after the program has ended. */
    static final Duration GRACE = Duration.ofMillis(600);

    private static final int STDERR_BYTES = 16 << 10;

    private final List<String> command;
    private final ProcessTable.Moment started;
    private final Process process;
    private final OutputTail stderr = new OutputTail(STDERR_BYTES);
    private final CompletableFuture<Void> stderrEnded;
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    private ChildProcess(ProcessBuilder builder, ObjIntConsumer<byte[]> onStderr) throws IOException {
        command = builder.command();
        started = ProcessTable.Moment.now();
        process = CleanupWatchdog.watch(builder);
        stderrEnded = BackgroundPipes.drain(process.getErrorStream(), (bytes, length) -> {
            stderr.add(bytes, length);
            onStderr.accept(bytes, length);
            return true;
        });
    }

    public static ChildProcess start(LaunchSpec launch) throws IOException {
        return start(launch, (bytes, length) -> {});
    }

    /** {@code onStderr} sees all of standard error as it comes, and must not block. */
    public static ChildProcess start(LaunchSpec launch, ObjIntConsumer<byte[]> onStderr) throws IOException {
        ProcessBuilder builder = ProcessSpawner.builder(launch);
        CleanupWatchdog.root();
        var child = new ChildProcess(builder, onStderr);
        BackgroundPipes.inBackground(child::stopAfterExit);
        return child;
    }

    public long pid() {
        return process.pid();
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    /** The caller must read this, or the program blocks once the pipe is full. */
    public InputStream stdout() {
        return process.getInputStream();
    }

    /** Reads standard output in the background, and keeps none of it. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the end of what is thrown away.
    public void discardStdout() {
        BackgroundPipes.drain(stdout(), (bytes, length) -> true);
    }

    /** The last 16 KiB of standard error so far. After {@link #close()} it is final. */
    public String stderr() {
        return stderr.text();
    }

    /**
     * The exit status, or nothing if the program still runs after {@code time}. A signal gives 128 plus its number. An
     * interrupt ends the wait, and stays set.
     */
    public OptionalInt await(Duration time) {
        try {
            process.waitFor(TimeUnit.NANOSECONDS.convert(time), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return process.isAlive() ? OptionalInt.empty() : OptionalInt.of(process.exitValue());
    }

    /** Whether the system could not run the program at all, as with a {@code #!} line that names nothing. Ask after {@link #close()}. */
    public boolean neverRan() {
        return !process.isAlive() && ProcessSpawner.neverRan(command, process.exitValue(), stderr());
    }

    /** Asks the program alone to end (SIGTERM). */
    public void terminate() {
        process.toHandle().destroy();
    }

    /** Kills the whole tree, and returns whether it is gone. */
    public boolean stop() {
        if (stopping.compareAndSet(false, true)) {
            try {
                stopped.complete(ProcessKiller.all(tree()));
            } finally {
                stopped.complete(false);
                CleanupWatchdog.forget(pid());
            }
        }
        return stopped.join();
    }

    /** As {@link #stop()}, but returns at once. */
    public void stopSoon() {
        BackgroundPipes.inBackground(this::stop);
    }

    @Override
    public void close() {
        stop();
        BackgroundPipes.awaitLastBytes(stderrEnded);
    }

    CompletableFuture<Void> stderrEnded() {
        return stderrEnded;
    }

    private void stopAfterExit() {
        await(ChronoUnit.FOREVER.getDuration());
        if (!BackgroundPipes.await(stopped, GRACE)) {
            stop();
        }
    }

    /** Finds what still runs. A descendant is remembered, since killing its parent hides where it came from. */
    private Supplier<List<Long>> tree() {
        Set<ProcessHandle> known = new LinkedHashSet<>();
        return () -> {
            boolean alive = process.isAlive();
            if (alive) {
                known.add(process.toHandle());
            }
            if (ProcessTable.AVAILABLE) {
                session(alive).forEach(pid -> ProcessHandle.of(pid).ifPresent(known::add));
            } else if (alive) {
                process.descendants().forEach(known::add);
            }
            return known.stream().filter(this::running).map(ProcessHandle::pid).toList();
        };
    }

    private List<Long> session(boolean alive) {
        List<ProcessTable.Entry> entries = ProcessTable.since(started);
        // The system gives the program's id to a stranger only when nothing is left of its session.
        if (!alive && entries.stream().anyMatch(entry -> entry.pid() == pid())) {
            return List.of();
        }
        return ProcessTable.withDescendants(entries, entry -> entry.session() == pid() || entry.pid() == pid());
    }

    private boolean running(ProcessHandle member) {
        if (member.pid() == pid()) {
            return process.isAlive();
        }
        return member.isAlive()
                && ProcessTable.entry(member.pid())
                        .map(ProcessTable.Entry::running)
                        .orElse(true);
    }
}
