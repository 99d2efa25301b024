package dev.study.cluster.internal;

import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * Reads and atomically replaces the small JSON files through which a cluster's machines talk. They need not survive a
 * crash.
 */
public final class SharedJsonFiles {
    private SharedJsonFiles() {}

    /** Each file has one writer at a time. */
    public static void write(Path file, Object content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        Files.write(draft, Json.bytes(content));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    public static <T> T read(Path file, Class<T> type) throws IOException {
        try {
            return Json.MAPPER.readValue(Files.readAllBytes(file), type);
        } catch (JacksonException e) {
            throw new IOException(file + " is damaged", e);
        }
    }

    /** Nothing for one that cannot be read just now, as while a network file system replaces it. */
    static <T> Optional<T> peek(Path file, Class<T> type) {
        try {
            return Optional.of(read(file, type));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A late worker may still be writing there. What it leaves is never read. */
    static void discard(Path folder) {
        try {
            DurableFiles.delete(folder);
        } catch (IOException late) {
            folder.toFile().deleteOnExit();
        }
    }
}
