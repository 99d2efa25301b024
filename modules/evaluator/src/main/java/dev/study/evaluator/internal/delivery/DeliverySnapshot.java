package dev.study.evaluator.internal.delivery;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a delivery, with their digests, as they were when its folder was read. No link may lead out of the
 * folder.
 */
public final class DeliverySnapshot {
    private static final long MOST_BYTES = 2L << 30;

    public enum Kind {
        FOLDER,
        FILE,
        PROGRAM,
        LINK;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param target the file that a link leads to in the end, as a member's path */
    public record Member(
            String path,
            Kind kind,
            long size,
            @Nullable String sha256,
            @Nullable String target) {}

    /** A folder that cannot be a delivery. */
    public static final class NotClosedException extends IOException {
        NotClosedException(String message) {
            super(message);
        }
    }

    private final Path root;
    private final NavigableMap<String, Member> members;

    private DeliverySnapshot(Path root, NavigableMap<String, Member> members) {
        this.root = root;
        this.members = members;
    }

    public static DeliverySnapshot read(Path folder) throws IOException {
        Path root = folder.toRealPath();
        List<FolderListing.Entry> entries = FolderListing.of(root, unused -> {}, entry -> true);
        if (entries.stream().mapToLong(entry -> entry.attributes().size()).sum() > MOST_BYTES) {
            throw new IOException("it is larger than the limit of 2 GiB");
        }
        NavigableMap<String, Member> members = new TreeMap<>();
        List<String> refused = new ArrayList<>();
        for (FolderListing.Entry entry : entries) {
            try {
                members.put(entry.name(), member(root, entry));
            } catch (NotClosedException e) {
                refused.add(Text.reason(e));
            }
        }
        if (!refused.isEmpty()) {
            throw new NotClosedException(Text.shorten(String.join("; ", refused), 1000));
        }
        return new DeliverySnapshot(root, members);
    }

    private static Member member(Path root, FolderListing.Entry entry) throws IOException {
        if (entry.attributes().isDirectory()) {
            return new Member(entry.name(), Kind.FOLDER, 0, null, null);
        }
        if (entry.attributes().isRegularFile()) {
            return new Member(
                    entry.name(), kindOf(entry.path()), entry.attributes().size(), Sha256.of(entry.path()), null);
        }
        String link = "the link " + Text.quote(entry.name());
        if (!Files.exists(entry.path())) {
            throw new NotClosedException(link + " dangles or loops");
        }
        Path target = FolderListing.targetWithin(entry.path(), root)
                .orElseThrow(() -> new NotClosedException(link + " leads out of it"));
        if (!Files.isRegularFile(target)) {
            throw new NotClosedException(
                    link + (Files.isDirectory(target) ? " names a folder" : " names no plain file"));
        }
        return new Member(
                entry.name(), Kind.LINK, 0, null, root.relativize(target).toString());
    }

    static Kind kindOf(Path file) throws IOException {
        return Files.getPosixFilePermissions(file, LinkOption.NOFOLLOW_LINKS)
                        .contains(PosixFilePermission.OWNER_EXECUTE)
                ? Kind.PROGRAM
                : Kind.FILE;
    }

    public Path root() {
        return root;
    }

    /** By path, so each folder comes before what it holds. */
    public Collection<Member> members() {
        return members.values();
    }

    public Optional<Member> member(String path) {
        return path.isEmpty()
                ? Optional.of(new Member("", Kind.FOLDER, 0, null, null))
                : Optional.ofNullable(members.get(path));
    }

    /** Everything below a folder. */
    public Collection<Member> below(String folder) {
        // The character after the slash is the zero.
        return folder.isEmpty()
                ? members()
                : members.subMap(folder + "/", folder + "0").values();
    }

    public String digest() {
        MessageDigest digest = Sha256.start();
        Json.MAPPER.writeValue(new DigestOutputStream(OutputStream.nullOutputStream(), digest), members());
        return Sha256.hex(digest);
    }

    /** The first path at which the folder now differs, if one does. */
    public Optional<String> changed() throws IOException {
        Map<String, Member> now = read(root).members;
        return Stream.concat(members.keySet().stream(), now.keySet().stream())
                .filter(path -> !Objects.equals(members.get(path), now.get(path)))
                .findFirst();
    }

    /** A copy in the empty folder {@code to}, which any user may read. It is checked against what was first read. */
    public DeliverySnapshot freeze(Path to) throws IOException {
        var copy = new DeliverySnapshot(to.toRealPath(), members);
        open(copy.root, true);
        for (Member member : members()) {
            place(member, copy.root);
            if (member.sha256() != null && !member.sha256().equals(Sha256.of(copy.root.resolve(member.path())))) {
                throw new IOException(Text.quote(member.path()) + " changed while the delivery was being read");
            }
        }
        ExecutableFinder.awaitWritten();
        return copy;
    }

    /** Puts one member under {@code folder}, where its own folder is and it is not. */
    void place(Member member, Path folder) throws IOException {
        Path to = folder.resolve(member.path());
        if (member.target() != null) {
            Files.createSymbolicLink(to, linkText(member));
        } else if (member.kind() == Kind.FOLDER) {
            open(Files.createDirectory(to), true);
        } else {
            copyFile(root.resolve(member.path()), to, member.kind());
        }
    }

    /** Relative, so that the link works wherever the copy is seen. */
    static Path linkText(Member link) {
        return requireNonNull(Path.of("/", link.path()).getParent())
                .relativize(Path.of("/", requireNonNull(link.target())));
    }

    /** The time is kept, since build tools go by it. */
    static void copyFile(Path from, Path to, Kind kind) throws IOException {
        FileTime modified = Files.getLastModifiedTime(from, LinkOption.NOFOLLOW_LINKS);
        try (InputStream in = Files.newInputStream(from, LinkOption.NOFOLLOW_LINKS)) {
            Files.copy(in, to);
        }
        open(to, kind == Kind.PROGRAM);
        Files.setLastModifiedTime(to, modified);
    }

    static void open(Path path, boolean runs) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(runs ? "rwxr-xr-x" : "rw-r--r--"));
    }
}
