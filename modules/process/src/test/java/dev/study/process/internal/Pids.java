package dev.study.process.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Processes that a test's program has reported. */
final class Pids {
    private Pids() {}

    static List<Long> parse(String text) {
        return Arrays.stream(text.strip().split("\\s+")).map(Long::valueOf).toList();
    }

    static List<Long> await(Path file) {
        until(() -> Files.exists(file));
        try {
            return parse(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void until(BooleanSupplier condition) {
        for (int i = 0; i < 6_000 && !condition.getAsBoolean(); i++) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    static boolean running(long pid) {
        return ProcessTable.entry(pid).filter(ProcessTable.Entry::running).isPresent();
    }
}
