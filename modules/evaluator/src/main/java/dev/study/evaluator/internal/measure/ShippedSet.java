package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.tree.Documents;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import dev.study.core.internal.tree.Problems;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The samples that come with Study. */
final class ShippedSet {
    private static final String GOLD = "gold.yaml";

    private ShippedSet() {}

    /** Copies the samples to a folder, and returns their gold, which is not copied. */
    static Node unpack(Path folder, Problems problems) throws IOException {
        URL gold = requireNonNull(ShippedSet.class.getResource("samples/" + GOLD));
        var origin = new Origin("samples/" + GOLD, folder, problems);
        try {
            if (gold.openConnection() instanceof JarURLConnection packed) {
                try (FileSystem jar =
                        FileSystems.newFileSystem(Path.of(packed.getJarFileURL().toURI()))) {
                    return unpack(jar.getPath("/" + packed.getEntryName()), origin);
                }
            }
            return unpack(Path.of(gold.toURI()), origin);
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    private static Node unpack(Path gold, Origin origin) throws IOException {
        Path from = requireNonNull(gold.getParent());
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path file : paths.filter(path -> Files.isRegularFile(path) && !path.equals(gold))
                    .toList()) {
                Path copy = origin.folder().resolve(from.relativize(file).toString());
                Files.createDirectories(requireNonNull(copy.getParent()));
                Files.write(copy, Files.readAllBytes(file));
            }
        }
        return Documents.parse(Files.readAllBytes(gold), origin);
    }
}
