package dev.study.process.internal;

import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/** Starts a process in a session of its own, where a terminal's Ctrl-C does not reach it and its tree can be found. */
final class ProcessSpawner {
    private static final Optional<Path> SETSID = ExecutableFinder.find(
                    "setsid", "/usr/bin:/bin:" + ExecutableFinder.searchPath(System.getenv()), Path.of("/"))
            .filter(unused -> ProcessTable.AVAILABLE);
    private static final int TRIES = 3;
    private static final int KILLED_BY_CTRL_C = 130;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final ReentrantReadWriteLock FORKING = new ReentrantReadWriteLock();

    private ProcessSpawner() {}

    static boolean givesSessions() {
        return SETSID.isPresent();
    }

    static ProcessBuilder builder(LaunchSpec launch) throws IOException {
        if (Stream.concat(launch.argv().stream(), launch.environment().values().stream())
                .anyMatch(text -> text.contains("\0"))) {
            throw new IOException("an argument or variable holds a NUL character, which no program can be given");
        }
        String word = launch.argv().get(0);
        Path program = ExecutableFinder.find(word, ExecutableFinder.searchPath(launch.environment()), launch.folder())
                .orElseThrow(() -> new IOException(Text.quote(word) + " was not found, or is not executable"));
        List<String> command = new ArrayList<>();
        // A new child leads no process group, so setsid becomes the program without a fork and the pid stays.
        SETSID.ifPresent(setsid -> command.add(setsid.toString()));
        command.add(program.toString());
        command.addAll(launch.argv().subList(1, launch.argv().size()));
        var builder = new ProcessBuilder(command).directory(launch.folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(launch.environment());
        return builder;
    }

    /**
     * For its first moments a child is still in Study's process group. A Ctrl-C that kills it there is no fault of the
     * program, which has not run yet, so it is started again.
     */
    static Process start(ProcessBuilder builder) throws IOException {
        for (int tries = 1; tries < TRIES; tries++) {
            Process process;
            try {
                process = fork(builder);
            } catch (IOException lastingOrNot) {
                continue;
            }
            if (!givesSessions() || survivesStart(process)) {
                return process;
            }
        }
        return fork(builder);
    }

    private static Process fork(ProcessBuilder builder) throws IOException {
        FORKING.readLock().lock();
        try {
            return builder.start();
        } finally {
            FORKING.readLock().unlock();
        }
    }

    /** Waits until the children that are being started have let go of this JVM's open files. */
    @SuppressWarnings("LockNotBeforeTry") // Getting the lock is the whole job.
    static void awaitForks() {
        FORKING.writeLock().lock();
        FORKING.writeLock().unlock();
    }

    private static boolean survivesStart(Process process) {
        long start = System.nanoTime();
        while (process.isAlive()) {
            boolean began = ProcessTable.entry(process.pid())
                    .filter(entry ->
                            entry.session() == entry.pid() && !entry.name().equals("setsid"))
                    .isPresent();
            if (began || System.nanoTime() - start > PATIENCE.toNanos()) {
                return true;
            }
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(400));
        }
        return process.exitValue() != KILLED_BY_CTRL_C;
    }

    /** Whether this ending is setsid's report that it could not become the program. */
    static boolean neverRan(List<String> command, int exit, String stderr) {
        return givesSessions()
                && (exit == 126 || exit == 127)
                && stderr.startsWith("setsid: ")
                && stderr.contains(command.get(1));
    }
}
