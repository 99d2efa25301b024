package dev.study.process.internal.sandbox;

import dev.study.process.internal.ExecutableFinder;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies the files that a sandbox's user could not read. When Study is root its sandboxes run as another user, who
 * cannot read what only the owner may. Those parts are mounted as copies, so the originals keep their owners and modes.
 */
final class ReadableCopies {
    /** Each part is a mount, and mounts are slow. Past this many, the whole is copied. */
    private static final int MOST_PARTS = 16;

    interface Place {
        /** A new folder that no other user of the host can reach. */
        Path create() throws IOException;
    }

    private ReadableCopies() {}

    /** The copy of each part of {@code root} that needs one. A {@code hidden} part is left empty. */
    static Map<Path, Path> of(Path root, Set<Path> hidden, Place place) throws IOException {
        List<Path> parts = closedParts(root, hidden);
        Map<Path, Path> copies = new HashMap<>();
        if (!parts.isEmpty()) {
            Path folder = place.create();
            for (Path part : parts.size() > MOST_PARTS ? List.of(root) : parts) {
                Path copy = folder.resolve(Integer.toString(copies.size()));
                copy(part, copy, hidden);
                copies.put(part, copy);
            }
            ExecutableFinder.awaitWritten();
        }
        return copies;
    }

    private static List<Path> closedParts(Path root, Set<Path> hidden) throws IOException {
        List<Path> parts = new ArrayList<>();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
                return hidden.contains(folder) || noteIfClosed(folder)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (attributes.isRegularFile() && !hidden.contains(file)) {
                    noteIfClosed(file);
                }
                return parts.size() > MOST_PARTS ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
            }

            private boolean noteIfClosed(Path path) throws IOException {
                Set<PosixFilePermission> mode = Files.getPosixFilePermissions(path);
                boolean open = mode.contains(PosixFilePermission.OTHERS_READ)
                        && (mode.contains(PosixFilePermission.OTHERS_EXECUTE)
                                || !mode.contains(PosixFilePermission.OWNER_EXECUTE));
                return !open && parts.add(path);
            }
        });
        return parts;
    }

    private static void copy(Path from, Path to, Set<Path> hidden) throws IOException {
        var attributes = Files.readAttributes(from, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isSymbolicLink()) {
            Files.createSymbolicLink(to, Files.readSymbolicLink(from));
            return;
        }
        if (attributes.isDirectory()) {
            Files.createDirectory(to);
            if (!hidden.contains(from)) {
                try (var children = Files.newDirectoryStream(from)) {
                    for (Path child : children) {
                        copy(child, to.resolve(child.getFileName()), hidden);
                    }
                }
            }
        } else if (attributes.isRegularFile() && !hidden.contains(from)) {
            Files.copy(from, to, LinkOption.NOFOLLOW_LINKS);
        } else {
            Files.createFile(to);
        }
        boolean runs = attributes.isDirectory() || attributes.permissions().contains(PosixFilePermission.OWNER_EXECUTE);
        Files.setPosixFilePermissions(to, PosixFilePermissions.fromString(runs ? "rwxr-xr-x" : "rw-r--r--"));
        Files.setLastModifiedTime(to, attributes.lastModifiedTime());
    }
}
