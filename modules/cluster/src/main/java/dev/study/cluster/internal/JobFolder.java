package dev.study.cluster.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The folder in the shared store for one job: one coordinator's run, resume or grading of one result. */
public record JobFolder(String result, Path root) {
    public String name() {
        return String.valueOf(root.getFileName());
    }

    /** The coordinator's heartbeat: a count that it keeps raising, and removes when it is done. */
    Path heartbeatFile() {
        return root.resolve("pulse");
    }

    /** The milliseconds that the series has run. A result's journal knows of them only once a batch has ended. */
    Path clock() {
        return root.resolve("clock");
    }

    /** The models that have answered, so that a worker which comes during an outage waits it out too. */
    Path answered() {
        return root.resolve("answered.json");
    }

    Path batches() {
        return root.resolve("batches");
    }

    BatchFolder batch(int number) {
        return new BatchFolder(batches().resolve(Integer.toString(number)));
    }

    /** Holds a file for each worker whose last checks are still to come, or have failed. */
    Path pinChecksFolder() {
        return root.resolve("seats");
    }

    public void create() throws IOException {
        Files.createDirectories(batches());
        Files.createDirectory(pinChecksFolder());
        SharedJsonFiles.write(heartbeatFile(), 0);
    }

    /** Tells the workers that no more batches will come. */
    void end() throws IOException {
        Files.deleteIfExists(heartbeatFile());
    }

    public void discard() {
        heartbeatFile().toFile().delete();
        SharedJsonFiles.discard(root);
    }

    static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }
}
