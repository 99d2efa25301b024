package dev.study.process.internal.capture;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Reads in a folder that a running program may change. A path is opened one name at a time and through no link, so a
 * folder that is swapped for a link cannot lead the reader out. It needs Linux.
 */
public record UntrustedFolder(Path root) {
    private interface Reader<T> {
        T read(SecureDirectoryStream<Path> folder) throws IOException;
    }

    /** At most the first {@code most} bytes of a file, whose real path lies below the root. */
    public byte[] read(Path file, int most) throws IOException {
        return in(file.resolve("..").normalize(), folder -> {
            try (InputStream in = Channels.newInputStream(folder.newByteChannel(
                    file.getFileName(), Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)))) {
                return in.readNBytes(most);
            }
        });
    }

    /** The names in a folder, whose real path lies in the root. That of a folder ends in a slash. */
    public List<String> names(Path path) throws IOException {
        return in(path, folder -> {
            List<String> names = new ArrayList<>();
            for (Path child : folder) {
                boolean isFolder = folder.getFileAttributeView(
                                child.getFileName(), BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                        .readAttributes()
                        .isDirectory();
                names.add(child.getFileName() + (isFolder ? "/" : ""));
            }
            return names;
        });
    }

    private <T> T in(Path path, Reader<T> reader) throws IOException {
        try (DirectoryStream<Path> folder = Files.newDirectoryStream(root)) {
            return below((SecureDirectoryStream<Path>) folder, root.getNameCount(), path, reader);
        }
    }

    private static <T> T below(SecureDirectoryStream<Path> folder, int depth, Path path, Reader<T> reader)
            throws IOException {
        if (depth == path.getNameCount()) {
            return reader.read(folder);
        }
        try (SecureDirectoryStream<Path> next =
                folder.newDirectoryStream(path.getName(depth), LinkOption.NOFOLLOW_LINKS)) {
            return below(next, depth + 1, path, reader);
        }
    }
}
