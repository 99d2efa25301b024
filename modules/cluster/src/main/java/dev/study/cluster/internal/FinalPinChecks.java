package dev.study.cluster.internal;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the workers' final checks that a provider still matches its pins. Each worker keeps a file in the job until
 * its check has passed, so that the coordinator does not seal trials on which a check then casts doubt.
 */
final class FinalPinChecks {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** A run that is cancelled is resumed, so its checks matter as much. A worker that is alive needs little time. */
    private static final long HASTE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** The content of one worker's file. {@code trouble} is present when its check failed. */
    record Entry(String worker, @Nullable WorkerError trouble) {}

    private FinalPinChecks() {}

    /** A worker that was lost makes no last check, as a run that is killed makes none. */
    static void waive(JobFolder job, String worker) throws IOException {
        for (Map.Entry<Path, Entry> check : read(job).entrySet()) {
            if (check.getValue().equals(new Entry(worker, null))) {
                Files.deleteIfExists(check.getKey());
            }
        }
    }

    /** Ends the job, waits for the checks, and gives the gravest that failed. */
    static Optional<StudyException> await(JobFolder job, Control control, Consumer<String> notices) throws IOException {
        job.end();
        long began = System.nanoTime();
        Collection<Entry> checks = read(job).values();
        while (checks.stream().anyMatch(check -> check.trouble() == null)
                && System.nanoTime() - began < (control.cancelled() ? HASTE_NANOS : PATIENCE_NANOS)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            checks = read(job).values();
        }
        List<StudyException> failed = new ArrayList<>();
        for (Entry check : checks) {
            if (check.trouble() == null) {
                notices.accept("Worker " + Text.line(check.worker()) + " did not make its last check of the pins.");
            } else {
                failed.add(check.trouble().on(check.worker()));
            }
        }
        return failed.stream().max(Comparator.comparing(e -> e.code() == StudyException.Code.EVIDENCE));
    }

    private static Map<Path, Entry> read(JobFolder job) throws IOException {
        Map<Path, Entry> checks = new LinkedHashMap<>();
        for (Path file : JobFolder.children(job.pinChecksFolder())) {
            if (file.toString().endsWith(".json")) {
                SharedJsonFiles.peek(file, Entry.class).ifPresent(entry -> checks.put(file, entry));
            }
        }
        return checks;
    }
}
