package dev.study.core.internal.harbor;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Folders of a task, each laid over the one before. A folder that is not there is empty. */
public record TaskFiles(Path task, List<Path> folders) {
    static TaskFiles of(Path task, Path... folders) {
        return new TaskFiles(task, List.of(folders));
    }

    public boolean isEmpty() throws IOException {
        return entries().keySet().stream().allMatch(String::isEmpty);
    }

    public Optional<Path> find(String name) {
        return folders.stream()
                .map(folder -> folder.resolve(name))
                .filter(Files::isRegularFile)
                .reduce((lower, upper) -> upper);
    }

    /** Each file and folder by its name, parents first. Tasks come from strangers, so no link may lead out of its task. */
    public Map<String, Path> entries() throws IOException {
        Map<String, Path> entries = new TreeMap<>();
        Path root = task.toRealPath();
        for (Path folder : folders.stream().filter(Files::isDirectory).toList()) {
            try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
                for (Path path : (Iterable<Path>) all::iterator) {
                    if (!path.toRealPath().startsWith(root)) {
                        throw new IOException(Text.quote(task.relativize(path).toString()) + " leads out of its task");
                    }
                    entries.put(folder.relativize(path).toString(), path);
                }
            } catch (UncheckedIOException e) {
                throw new IOException(Text.reason(e), e);
            }
        }
        return entries;
    }

    public String digest() throws IOException {
        Map<String, String> digests = new TreeMap<>();
        for (Map.Entry<String, Path> entry : entries().entrySet()) {
            if (Files.isRegularFile(entry.getValue())) {
                digests.put(entry.getKey(), Sha256.of(entry.getValue()));
            }
        }
        return Json.digest(digests);
    }

    public static boolean runs(Path file) {
        return Files.isExecutable(file) || file.toString().endsWith(".sh");
    }

    /** Copies them into a folder, so that any user can read them and run their scripts. */
    public void copyTo(Path target) throws IOException {
        for (Map.Entry<String, Path> entry : entries().entrySet()) {
            Path source = entry.getValue();
            Path copy = target.resolve(entry.getKey());
            if (Files.isDirectory(source)) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(copy), PosixFilePermissions.fromString("rwxr-xr-x"));
            } else if (Files.isRegularFile(source)) {
                Files.setPosixFilePermissions(
                        Files.copy(source, copy),
                        PosixFilePermissions.fromString(runs(source) ? "rwxr-xr-x" : "rw-r--r--"));
            }
        }
    }
}
