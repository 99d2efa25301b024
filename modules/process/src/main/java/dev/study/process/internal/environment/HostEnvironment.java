package dev.study.process.internal.environment;

import dev.study.process.internal.LaunchSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** Runs programs on this machine, unconfined. */
public final class HostEnvironment implements Environment {
    @Override
    public Program prepare(LaunchSpec launch) {
        return () -> launch;
    }

    @Override
    public void copyIn(Path host, Path inside) throws IOException {
        copy(host, inside);
    }

    @Override
    public void copyOut(Path inside, Path host) throws IOException {
        copy(inside, host);
    }

    static void copy(Path from, Path to) throws IOException {
        if (from.equals(to)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path path : tree.toList()) {
                Path target = to.resolve(from.relativize(path));
                if (!Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
                    Files.copy(path, target, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    @Override
    public void close() {}
}
