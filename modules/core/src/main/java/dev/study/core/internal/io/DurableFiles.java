package dev.study.core.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** File writes and renames that survive a crash, and recursive deletion. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Writes a new file and waits until it is on the disk. */
    public static void write(Path file, byte[] bytes) throws IOException {
        try (var out = new FileOutputStream(file.toFile())) {
            out.write(bytes);
            out.getFD().sync();
        }
    }

    /** Makes {@code target} appear whole or not at all. {@code scratch} is a folder on the same file system. */
    public static void publish(Path target, byte[] bytes, Path scratch) throws IOException {
        Path draft = scratch.resolve(UUID.randomUUID() + ".draft");
        try {
            write(draft, bytes);
            move(draft, target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Renames a file or folder whose content is already on the disk, and waits until its new name is too. */
    public static void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(to.toAbsolutePath().getParent()));
    }

    /** Waits until a file's bytes, or a folder's names, are on the disk. */
    public static void sync(Path path) throws IOException {
        // Windows cannot open a folder.
        if (!isPosix(path) && Files.isDirectory(path)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    public static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /** Deletes a file or a folder with all in it, read-only folders too. Links are removed, never followed. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            var folder = path.toFile();
            folder.setReadable(true);
            folder.setWritable(true);
            folder.setExecutable(true);
            try (var children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    delete(child);
                }
            }
        }
        Files.deleteIfExists(path);
    }
}
