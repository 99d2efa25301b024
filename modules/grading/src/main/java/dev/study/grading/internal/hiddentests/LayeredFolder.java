package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.study.process.internal.capture.FolderListing;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A folder that is filled in layers, the top one first. A path that is already taken is never overwritten, and nothing
 * is written through a link.
 */
public final class LayeredFolder {
    private final Path root;
    private final boolean closed;

    private LayeredFolder(Path root, boolean closed) {
        this.root = root;
        this.closed = closed;
    }

    static LayeredFolder in(Path root) {
        return new LayeredFolder(root, false);
    }

    /** For a delivery, which may hold no link but to one of its files. */
    public static LayeredFolder closedIn(Path root) {
        return new LayeredFolder(root, true);
    }

    /** Lays a file or folder at {@code place}, without the names in it that were {@code deleted}. */
    void lay(Path source, String place, Set<String> deleted, Instant written) throws IOException {
        lay(source, place, deleted, file -> written);
    }

    /** Lays a folder at the top, and its files keep their times. */
    void layAsWritten(Path source, Set<String> deleted) throws IOException {
        lay(source, "", deleted, file -> Instant.ofEpochMilli(file.toFile().lastModified()));
    }

    private void lay(Path source, String place, Set<String> deleted, Function<Path, Instant> written)
            throws IOException {
        if (Files.isRegularFile(source)) {
            file(source, place, runs(source), written.apply(source));
            return;
        }
        String prefix = place.isEmpty() ? "" : place + "/";
        List<FolderListing.Entry> entries =
                FolderListing.of(source, folder -> {}, entry -> !deleted.contains(entry.name()));
        for (FolderListing.Entry entry : entries) {
            if (entry.attributes().isRegularFile()) {
                file(entry.path(), prefix + entry.name(), runs(entry.path()), written.apply(entry.path()));
            }
        }
        // Only files are known to be deleted. A folder that has lost all of its files is taken to have gone with them.
        List<String> gone = entries.stream()
                .filter(entry -> entry.attributes().isDirectory() && vacant(prefix + entry.name()))
                .map(entry -> entry.name() + "/")
                .filter(folder -> deleted.stream().anyMatch(name -> name.startsWith(folder)))
                .toList();
        for (FolderListing.Entry entry : entries) {
            String name = prefix + entry.name();
            if (entry.attributes().isRegularFile()
                    || !vacant(name)
                    || gone.stream().anyMatch((entry.name() + "/")::startsWith)) {
                continue;
            }
            if (entry.attributes().isDirectory()) {
                Files.createDirectories(root.resolve(name));
            } else {
                link(entry.path(), source, root.resolve(name));
            }
        }
    }

    private static boolean runs(Path file) throws IOException {
        return Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
    }

    private void link(Path link, Path source, Path to) throws IOException {
        Path folder = requireNonNull(to.getParent());
        Optional<Path> target = closed
                ? FolderListing.targetWithin(link, source)
                        .map(requireNonNull(link.getParent())::relativize)
                        .filter(path ->
                                Files.isRegularFile(folder.resolve(path).normalize(), LinkOption.NOFOLLOW_LINKS))
                : Optional.of(Files.readSymbolicLink(link));
        if (target.isPresent()) {
            Files.createDirectories(folder);
            Files.createSymbolicLink(to, target.get());
        }
    }

    void folder(String name) throws IOException {
        if (vacant(name)) {
            Files.createDirectories(root.resolve(name));
        }
    }

    void linkToFolder(String name, String target) throws IOException {
        if (!closed && vacant(name)) {
            Path link = root.resolve(name);
            Files.createDirectories(requireNonNull(link.getParent()));
            Files.createSymbolicLink(link, Path.of(target));
        }
    }

    /** Whatever {@code executable} says, a file that begins as a script or a program does can be run. */
    void file(Path content, String name, boolean executable, Instant written) throws IOException {
        if (!vacant(name)) {
            return;
        }
        Path file = root.resolve(name).normalize();
        Files.createDirectories(requireNonNull(file.getParent()));
        try (var in = new BufferedInputStream(Files.newInputStream(content))) {
            in.mark(4);
            String head = new String(in.readNBytes(4), ISO_8859_1);
            in.reset();
            Files.copy(in, file);
            if (executable || head.startsWith("#!") || head.equals("\177ELF")) {
                file.toFile().setExecutable(true);
            }
        }
        Files.setLastModifiedTime(file, FileTime.from(written));
    }

    boolean vacant(String name) {
        Path path = root.resolve(name).normalize();
        if (!path.startsWith(root)) {
            return false;
        }
        Path reached = root;
        for (Path part : root.relativize(path)) {
            reached = reached.resolve(part);
            if (!Files.isDirectory(reached, LinkOption.NOFOLLOW_LINKS)) {
                return !Files.exists(reached, LinkOption.NOFOLLOW_LINKS);
            }
        }
        return false;
    }
}
