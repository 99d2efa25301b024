package dev.study.process.internal.sandbox;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A file or folder of the host's that a sandbox shows. */
final class HostMount {
    enum Access {
        READ,
        FIXED,
        LIVE,
        WRITE
    }

    private final Path source;
    private final Path at;
    private final Access access;
    private final Map<Set<Path>, Map<Path, Path>> copies = new HashMap<>();

    HostMount(Path source, Path at, Access access) {
        this.source = source.toAbsolutePath();
        this.at = at.toAbsolutePath();
        this.access = access;
    }

    Path source() {
        return source;
    }

    Path at() {
        return at;
    }

    boolean writable() {
        return access == Access.WRITE;
    }

    /** See {@link ReadableCopies}. Those of what is fixed are made once, and last as long as the JVM. */
    Map<Path, Path> readableCopies(Path real, Set<Path> hidden, Path scratch) throws IOException {
        if (access == Access.LIVE) {
            return Map.of();
        }
        Set<Path> within = hidden.stream().filter(path -> path.startsWith(real)).collect(Collectors.toSet());
        if (access != Access.FIXED) {
            return ReadableCopies.of(real, within, () -> Files.createTempDirectory(scratch, ""));
        }
        synchronized (copies) {
            if (!copies.containsKey(within)) {
                copies.put(
                        within,
                        ReadableCopies.of(
                                real, within, () -> ScratchFolder.create().work()));
            }
            return requireNonNull(copies.get(within));
        }
    }
}
