package dev.study.core.internal.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One coordinator's work on one result: a run, a resume or a grading. */
public record JobFolder(String result, Path root) {
    public String name() {
        return String.valueOf(root.getFileName());
    }

    /** A count that the coordinator keeps raising, and removes when it is done. */
    Path pulse() {
        return root.resolve("pulse");
    }

    /** The milliseconds that the series has run. A result's journal knows of them only once a batch has ended. */
    Path clock() {
        return root.resolve("clock");
    }

    Path batches() {
        return root.resolve("batches");
    }

    BatchFolder batch(int number) {
        return new BatchFolder(batches().resolve(Integer.toString(number)));
    }

    /** Holds a file for each worker whose last checks are still to come, or have failed. */
    Path seats() {
        return root.resolve("seats");
    }

    public void create() throws IOException {
        Files.createDirectories(batches());
        Files.createDirectory(seats());
        Notes.write(pulse(), 0);
    }

    /** Tells the workers that no more batches will come. */
    void end() throws IOException {
        Files.deleteIfExists(pulse());
    }

    public void discard() {
        pulse().toFile().delete();
        Notes.discard(root);
    }

    static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }
}
