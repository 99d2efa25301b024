package dev.study.core.internal.plugin;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the jar or folder that a class came from. */
public final class ClassLocation {
    private ClassLocation() {}

    public static Optional<Path> of(Class<?> type) {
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
