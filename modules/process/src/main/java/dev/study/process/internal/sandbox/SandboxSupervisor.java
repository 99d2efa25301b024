package dev.study.process.internal.sandbox;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Supervises one start of a program in a sandbox: builds the command, and watches its memory, processes and disk. Close
 * it once the command has ended.
 */
public final class SandboxSupervisor implements ServiceControl {
    /** A sandbox dies with the thread that started it, and these never end. */
    private static final ExecutorService STARTERS = Executors.newFixedThreadPool(4, SandboxDaemonThreads::thread);

    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Path scratch;
    private final String program;
    private final SandboxResourceLimits caps;
    private final BubblewrapCommand command;
    private final DiskUsageMonitor disk;
    private final AtomicReference<Optional<SandboxResource>> cap = new AtomicReference<>(Optional.empty());
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable SandboxProcesses processes;

    private SandboxSupervisor(Path scratch, Sandbox sandbox, LaunchSpec launch) throws IOException {
        this.scratch = scratch;
        program = launch.argv().get(0);
        caps = sandbox.caps;
        command = new BubblewrapCommand(sandbox, launch, scratch);
        disk = new DiskUsageMonitor(command.writable(), caps);
    }

    static SandboxSupervisor prepare(Sandbox sandbox, LaunchSpec launch) throws SandboxException {
        Optional<String> lacking = SandboxSystemTools.lacking(!sandbox.ports.isEmpty());
        if (lacking.isPresent()) {
            throw SandboxException.notStarted(lacking.get());
        }
        Path scratch = null;
        try {
            scratch = ScratchFolder.folder();
            var supervisor = new SandboxSupervisor(scratch, sandbox, launch);
            SandboxDaemonThreads.run(supervisor::watch);
            return supervisor;
        } catch (IOException e) {
            if (scratch != null) {
                ScratchFolder.remove(scratch);
            }
            throw SandboxException.notStarted(Text.reason(e));
        }
    }

    /**
     * What to start, once, from a thread that outlives it. Words added at the end reach the program, and so do
     * descriptors 0 to 7.
     */
    public LaunchSpec launch() {
        return command.launch();
    }

    /** Starts {@link #launch()} from a thread that lasts. */
    @Override
    public ChildProcess start(ObjIntConsumer<byte[]> onStderr) throws IOException {
        var child = new CompletableFuture<ChildProcess>();
        STARTERS.execute(() -> {
            try {
                child.complete(ChildProcess.start(launch(), onStderr));
            } catch (IOException | RuntimeException e) {
                child.completeExceptionally(e);
            }
        });
        try {
            return child.join();
        } catch (CompletionException e) {
            throw SandboxException.notStarted(Text.reason(requireNonNull(e.getCause())));
        }
    }

    @Override
    public boolean started() {
        return command.status().contains("started");
    }

    /** Throws unless the program was reached. Ask after the command has ended, with its standard error. */
    @Override
    public void requireStarted(String stderr) throws SandboxException {
        List<String> status = command.status();
        if (status.contains("missing")) {
            throw SandboxException.missing(program);
        }
        if (!status.contains("started")) {
            throw SandboxException.notStarted(
                    stderr.isBlank() ? "it was stopped first" : Text.line(Text.shorten(stderr.strip(), 500)));
        }
    }

    @Override
    public Optional<SandboxResource> cap() {
        return requireNonNull(cap.get());
    }

    /** As {@link #cap()}, once the command has ended. It also finds what was written since the last look. */
    public Optional<SandboxResource> finalCap() {
        return cap().or(() -> disk.passed(0));
    }

    /** Words to follow the program's name. */
    public String describe(SandboxResource passed) {
        return caps.describe(passed);
    }

    /** Has the program killed at the next look. */
    @Override
    public void stop(SandboxResource passed) {
        cap.updateAndGet(first -> first.or(() -> Optional.of(passed)));
    }

    @Override
    public void terminate() {
        processes().ifPresent(SandboxProcesses::terminate);
    }

    @Override
    public List<String> sockets() {
        return processes().map(SandboxProcesses::sockets).orElse(List.of());
    }

    private Optional<SandboxProcesses> processes() {
        if (processes == null) {
            List<String> status = command.status();
            if (status.contains("started")) {
                processes = SandboxProcesses.below(Long.parseLong(status.get(0)), command.depth())
                        .orElse(null);
            }
        }
        return Optional.ofNullable(processes);
    }

    /** The kernel's limits hold for one process or one file, so the totals are watched from outside. */
    private void watch() {
        try {
            SandboxDaemonThreads.run(this::watchDisk);
            while (!closed.await(PAUSE_NANOS, TimeUnit.NANOSECONDS)) {
                processes().ifPresent(running -> {
                    running.passed(caps).ifPresent(this::stop);
                    if (cap().isPresent()) {
                        running.kill();
                    }
                });
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Apart from the rest, since a large folder takes long to measure. The pause keeps that to a fifth of a core. */
    private void watchDisk() {
        try {
            long pause = 2 * PAUSE_NANOS;
            while (!closed.await(pause, TimeUnit.NANOSECONDS) && cap().isEmpty()) {
                long start = System.nanoTime();
                SandboxProcesses running = processes;
                if (running != null) {
                    disk.passed(running.unlinkedBytes()).ifPresent(this::stop);
                }
                pause = Math.max(2 * PAUSE_NANOS, 4 * (System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
        SandboxProcesses running = processes;
        if (running != null) {
            running.kill();
        }
        ScratchFolder.remove(scratch);
    }
}
