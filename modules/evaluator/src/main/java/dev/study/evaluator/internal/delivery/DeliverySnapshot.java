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
import java.nio.file.PathMatcher;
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
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a delivery, with their digests, as they were when its folder was read. No link may lead out of the
 * folder. Virtual environments are left out, since they work only where they were made.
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

    /** @param target the file or folder that a link leads to in the end, as a member's path */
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

    private final PathMatcher excluded;
    private final SortedSet<String> leftOut;

    private DeliverySnapshot(
            Path root, NavigableMap<String, Member> members, PathMatcher excluded, SortedSet<String> leftOut) {
        this.root = root;
        this.members = members;
        this.excluded = excluded;
        this.leftOut = leftOut;
    }

    /** @param excluded matches the relative paths to leave out, each with all that it holds */
    public static DeliverySnapshot read(Path folder, PathMatcher excluded) throws IOException {
        Path root = folder.toRealPath();
        SortedSet<String> leftOut = new TreeSet<>();
        List<FolderListing.Entry> entries = FolderListing.of(root, unused -> {}, entry -> {
            if (excluded.matches(root.relativize(entry.path())) || virtualEnvironment(entry.path())) {
                leftOut.add(entry.name());
            }
            return !leftOut.contains(entry.name());
        });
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
        return new DeliverySnapshot(root, members, excluded, leftOut);
    }

    /** One of Python's or of conda's, by what its maker leaves in it. Its name says nothing. */
    static boolean virtualEnvironment(Path folder) {
        return folder.resolve("pyvenv.cfg").toFile().isFile()
                || folder.resolve("conda-meta/history").toFile().isFile();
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
        if (!Files.isRegularFile(target) && !Files.isDirectory(target)) {
            throw new NotClosedException(link + " names no plain file or folder");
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

    /** The files and folders that are in its folder and no part of it. */
    public List<String> leftOut() {
        return List.copyOf(leftOut);
    }

    /** Whether a path is, or lies in, something that was left out. */
    public boolean leftOut(String path) {
        return leftOut.stream().anyMatch(name -> (resolved(path) + "/").startsWith(name + "/"));
    }

    /** What a path leads to, with every link followed. */
    public Optional<Member> member(String path) {
        String real = resolved(path);
        return real.isEmpty()
                ? Optional.of(new Member("", Kind.FOLDER, 0, null, null))
                : Optional.ofNullable(members.get(real));
    }

    private String resolved(String path) {
        String reached = "";
        for (String name : path.split("/", -1)) {
            reached = reached.isEmpty() ? name : reached + "/" + name;
            Member member = members.get(reached);
            if (member != null && member.target() != null) {
                reached = member.target();
            }
        }
        return reached;
    }

    public String digest() {
        MessageDigest digest = Sha256.start();
        Json.MAPPER.writeValue(new DigestOutputStream(OutputStream.nullOutputStream(), digest), members());
        return Sha256.hex(digest);
    }

    /** The first path at which the folder now differs, if one does. */
    public Optional<String> changed() throws IOException {
        Map<String, Member> now = read(root, excluded).members;
        return Stream.concat(members.keySet().stream(), now.keySet().stream())
                .filter(path -> !Objects.equals(members.get(path), now.get(path)))
                .findFirst();
    }

    /** A copy in the empty folder {@code to}, which any user may read. It is checked against what was first read. */
    public DeliverySnapshot freeze(Path to) throws IOException {
        var copy = new DeliverySnapshot(to.toRealPath(), members, excluded, leftOut);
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
        Path text = requireNonNull(Path.of("/", link.path()).getParent())
                .relativize(Path.of("/", requireNonNull(link.target())));
        return text.toString().isEmpty() ? Path.of(".") : text;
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
