package dev.study.evaluator.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.document.DocumentReader;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Unpacks the calibration samples that come with Study. */
final class BuiltInSamples {
    private static final String GOLD = "gold.yaml";

    private BuiltInSamples() {}

    /** Copies the samples to a folder, and returns their gold, which is not copied. */
    static Node unpack(Path folder, Problems problems) throws IOException {
        URL gold = requireNonNull(BuiltInSamples.class.getResource("samples/" + GOLD));
        var origin = new DocumentOrigin("samples/" + GOLD, folder, problems);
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

    private static Node unpack(Path gold, DocumentOrigin origin) throws IOException {
        Path from = requireNonNull(gold.getParent());
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path file : paths.filter(path -> Files.isRegularFile(path) && !path.equals(gold))
                    .toList()) {
                Path copy = origin.folder().resolve(from.relativize(file).toString());
                Files.createDirectories(requireNonNull(copy.getParent()));
                Files.write(copy, Files.readAllBytes(file));
            }
        }
        return DocumentReader.parse(Files.readAllBytes(gold), origin);
    }
}
