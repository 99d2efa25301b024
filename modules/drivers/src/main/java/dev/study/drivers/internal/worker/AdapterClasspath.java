package dev.study.drivers.internal.worker;

import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and captures a Java adapter's classpath. */
final class AdapterClasspath {
    private AdapterClasspath() {}

    static List<FileTreeSnapshot> read(Node entries) {
        if (entries.json().isArray() && entries.json().isEmpty()) {
            entries.problem("the classpath is empty", "name the adapter's jar or folder of classes");
        }
        Map<FileTreeSnapshot, Node> captures = new LinkedHashMap<>();
        for (Node entry : oneOrMore(entries)) {
            (entry.text("").matches("(.*/)?\\*")
                            ? jarsIn(entry)
                            : FileTreeSnapshot.read(entry).stream().toList())
                    .forEach(capture -> captures.put(capture, entry));
        }
        Set<Path> listed =
                captures.keySet().stream().map(FileTreeSnapshot::path).collect(Collectors.toSet());
        captures.forEach((capture, entry) -> checkJar(capture, entry, listed));
        return List.copyOf(captures.keySet());
    }

    static List<Node> oneOrMore(Node node) {
        return node.json().isString() ? List.of(node) : node.items();
    }

    /** As for {@code java -cp}, but in the order of their names. */
    private static List<FileTreeSnapshot> jarsIn(Node entry) {
        List<FileTreeSnapshot> jars = new ArrayList<>();
        try (Stream<Path> files = Files.list(folderOf(entry))) {
            for (Path jar : files.filter(file -> file.toString().matches("(?is).*\\.jar"))
                    .sorted()
                    .toList()) {
                var capture = new FileTreeSnapshot(FileTreeSnapshot.name(entry, jar), jar, Set.of());
                capture.neededBy(entry);
                jars.add(capture);
            }
            if (jars.isEmpty()) {
                entry.problem(
                        Text.quote(entry.text("")) + " matches no jar", "for a folder of classes, leave out the *");
            }
        } catch (IOException | InvalidPathException e) {
            entry.problem(
                    Text.quote(entry.text("")) + " cannot be read: " + Text.reason(e),
                    "give its path, relative to " + entry.origin().name());
        }
        return jars;
    }

    /** The file or folder that an entry names. {@code lib/*} names {@code lib}. */
    static Path folderOf(Node entry) {
        return entry.origin()
                .folder()
                .resolve(entry.text("").replaceFirst("\\*$", ""))
                .toAbsolutePath()
                .normalize();
    }

    /** A jar's manifest can name more jars, which the JDK would load although they were never captured. */
    private static void checkJar(FileTreeSnapshot capture, Node entry, Set<Path> listed) {
        if (Files.isDirectory(capture.path())) {
            return;
        }
        try (var jar = new JarFile(capture.path().toFile(), false)) {
            String more = jar.getManifest() == null
                    ? null
                    : jar.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String word : more == null || more.isBlank()
                    ? new String[0]
                    : more.strip().split("\\s+")) {
                if (resolve(capture.path(), word)
                        .filter(path -> Files.exists(path) && !listed.contains(path))
                        .isPresent()) {
                    entry.problem(
                            "the manifest of " + Text.quote(capture.name()) + " adds " + Text.quote(word)
                                    + " to the classpath",
                            "list that too, so that it is captured");
                }
            }
        } catch (IOException e) {
            entry.problem(
                    Text.quote(capture.name()) + " is not a jar: " + Text.reason(e),
                    "name a jar, or a folder of classes");
        }
    }

    private static Optional<Path> resolve(Path jar, String word) {
        try {
            return Optional.ofNullable(jar.toUri().resolve(word).getPath())
                    .map(path -> Path.of(path).normalize());
        } catch (IllegalArgumentException notAUri) {
            return Optional.of(jar.resolveSibling(word).normalize());
        }
    }
}
