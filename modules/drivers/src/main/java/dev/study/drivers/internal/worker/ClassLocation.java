package dev.study.drivers.internal.worker;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the jar or folder that a class came from. */
final class ClassLocation {
    private ClassLocation() {}

    static Optional<Path> of(Class<?> type) {
        var source = type.getProtectionDomain().getCodeSource();
        if (source == null
                || source.getLocation() == null
                || !source.getLocation().getProtocol().equals("file")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Path.of(source.getLocation().toURI()));
        } catch (URISyntaxException unescaped) {
            return Optional.of(Path.of(source.getLocation().getPath()));
        }
    }
}
