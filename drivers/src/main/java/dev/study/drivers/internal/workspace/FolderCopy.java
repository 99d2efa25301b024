package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.drivers.internal.workspace.Listing.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies a workspace and digests the very bytes that it copies, so that no edit can slip in between the two. */
final class FolderCopy {
    private static final long MOST_BYTES = 8L << 30;

    private FolderCopy() {}

    /** The digest that {@link #copy} would give. {@code root} is a real path. */
    static String digest(Path root) throws IOException {
        return walk(root, null);
    }

    static String copy(Path root, Path to) throws IOException {
        return walk(root, to);
    }

    private static String walk(Path root, @Nullable Path to) throws IOException {
        List<Entry> entries = Listing.of(root, folder -> {});
        if (entries.stream().mapToLong(entry -> entry.attributes().size()).sum() > MOST_BYTES) {
            throw new Listing.TooLargeException("it holds more than " + (MOST_BYTES >> 30) + " GiB");
        }
        MessageDigest digest = Sha256.start();
        for (Entry entry : entries) {
            Path copy = to == null ? null : to.resolve(root.relativize(entry.path()));
            visit(entry, root, copy).ifPresent(content -> digest.update(Json.bytes(List.of(entry.name(), content))));
        }
        // Last and from the inside out, since a folder's own mode may forbid writing in it.
        for (int i = entries.size() - 1; to != null && i >= 0; i--) {
            Path path = entries.get(i).path();
            if (!entries.get(i).attributes().isSymbolicLink()) {
                Files.setPosixFilePermissions(to.resolve(root.relativize(path)), Files.getPosixFilePermissions(path));
            }
        }
        return Sha256.hex(digest);
    }

    /** Makes the copy if there is to be one, and describes it. Nothing for a link that is left out. */
    private static Optional<String> visit(Entry entry, Path root, @Nullable Path copy) throws IOException {
        if (entry.attributes().isDirectory()) {
            if (copy != null) {
                Files.createDirectory(copy);
            }
            return Optional.of("folder");
        }
        if (entry.attributes().isSymbolicLink()) {
            Optional<Path> target = target(entry, root);
            if (copy != null && target.isPresent()) {
                Files.createSymbolicLink(copy, target.get());
            }
            return target.map(path -> "link " + path);
        }
        MessageDigest bytes = Sha256.start();
        try (InputStream in =
                        new DigestInputStream(Files.newInputStream(entry.path(), LinkOption.NOFOLLOW_LINKS), bytes);
                OutputStream out = copy == null ? OutputStream.nullOutputStream() : Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        // The other bits follow the umask of whoever checked the files out.
        boolean program = Files.getPosixFilePermissions(entry.path()).contains(PosixFilePermission.OWNER_EXECUTE);
        return Optional.of((program ? "program " : "file ") + Sha256.hex(bytes));
    }

    /** What the link's copy points to, which is always in the copy. */
    private static Optional<Path> target(Entry link, Path root) throws IOException {
        Path written = Files.readSymbolicLink(link.path());
        Optional<Path> real = Listing.targetWithin(link.path(), root);
        boolean staysIn = !written.isAbsolute()
                && !Path.of(link.name()).resolveSibling(written).normalize().startsWith("..");
        if (staysIn && (real.isPresent() || !Files.exists(link.path()))) {
            return Optional.of(written);
        }
        return real.map(path ->
                Path.of(".").resolve(requireNonNull(link.path().getParent()).relativize(path)));
    }
}
