package dev.study.process.internal;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell would. */
public final class ExecutableFinder {
    private static final String USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

    private ExecutableFinder() {}

    /** The {@code PATH} of an environment, or the usual one if it has none. */
    public static String searchPath(Map<String, String> environment) {
        return environment.getOrDefault("PATH", USUAL_PATH);
    }

    /** The program that a word names. Links stay as they are, since a Python virtual environment depends on that. */
    public static Optional<Path> find(String word, String searchPath, Path folder) {
        try {
            Stream<Path> places = word.contains("/")
                    ? Stream.of(folder)
                    : Arrays.stream(searchPath.split(":")).map(folder::resolve);
            return places.map(place -> place.resolve(word).toAbsolutePath())
                    .filter(ExecutableFinder::runnable)
                    .findFirst();
        } catch (InvalidPathException notAName) {
            return Optional.empty();
        }
    }

    /**
     * Call this between writing a program and running it. A child that another thread is starting holds this JVM's
     * files for a moment, and the system refuses to run one that is open for writing ("Text file busy").
     */
    public static void awaitWritten() {
        ProcessSpawner.awaitForks();
    }

    static boolean runnable(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
