package dev.study.process.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Kills processes and makes sure that they are gone. */
final class ProcessKiller {
    /** A killed process still needs a turn on a core to end, and a busy machine makes it wait. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private ProcessKiller() {}

    /** Kills what {@code running} finds until it finds nothing. False if something could not be killed in time. */
    static boolean all(Supplier<List<Long>> running) {
        long start = System.nanoTime();
        long pause = TimeUnit.MILLISECONDS.toNanos(1);
        for (List<Long> pids = running.get(); !pids.isEmpty(); pids = running.get()) {
            pids.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(pause);
            pause = Math.min(2 * pause, TimeUnit.MILLISECONDS.toNanos(50));
        }
        return true;
    }
}
