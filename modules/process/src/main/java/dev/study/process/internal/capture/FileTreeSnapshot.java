package dev.study.process.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Sha256;
import dev.study.spi.FileLeftOutOfCapture;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The digests of a file or folder, taken when a study is checked, by which a later change is detected. Within a folder,
 * links that leave it and credentials are skipped, and generated files are ignored. Any thread may use it.
 */
public final class FileTreeSnapshot {
    private static final int BUFFER = 64 * 1024;

    private final String name;
    private final Path path;
    private final Path real;
    private final Set<Path> without;
    /** By name within the folder. A lone file has the empty name. */
    private final Map<String, HashedFile> files = new LinkedHashMap<>();

    private final List<FileLeftOutOfCapture> skipped = new ArrayList<>();
    private final String digest;
    private final AtomicLong looks = new AtomicLong();
    private volatile @Nullable CodeFileListing contents;
    private Optional<String> changed = Optional.empty();

    /**
     * @param name what the fingerprint and messages call it
     * @param without real paths of files to leave out of a folder
     */
    public FileTreeSnapshot(String name, Path path, Set<Path> without) throws IOException {
        this.path = path;
        this.without = without;
        real = path.toRealPath();
        if (Files.isRegularFile(real)) {
            this.name = name;
            CodeFileListing.requireWithinLimit(Files.size(real));
            HashedFile file = HashedFile.of(path);
            files.put("", file);
            digest = file.digest();
        } else {
            this.name = name.endsWith("/") ? name : name + "/";
            CodeFileListing found = CodeFileListing.of(real, without);
            contents = found;
            digest = hash(found);
        }
    }

    /** Captures what a node names, relative to its file. Mistakes are noted on the node. */
    public static Optional<FileTreeSnapshot> read(Node entry) {
        return read(entry, Set.of());
    }

    public static Optional<FileTreeSnapshot> read(Node entry, Set<Path> without) {
        Optional<Path> path = entry.path();
        if (path.isEmpty()) {
            return Optional.empty();
        }
        String typed = entry.text("");
        try {
            if (typed.isBlank() || !(Files.isRegularFile(path.get()) || Files.isDirectory(path.get()))) {
                entry.problem(
                        "there is no file or folder " + Text.quote(typed),
                        "give its path, relative to " + entry.origin().name() + ", with no wildcard");
                return Optional.empty();
            }
            var capture =
                    new FileTreeSnapshot(name(entry, path.get()), path.get().toAbsolutePath(), without);
            capture.neededBy(entry);
            return Optional.of(capture);
        } catch (IOException | InvalidPathException e) {
            entry.problem(
                    Text.quote(typed) + " cannot be captured: " + Text.line(Text.reason(e)),
                    "name only what the study runs, and what you may read");
            return Optional.empty();
        }
    }

    /** A path relative to the node's file, or its last name alone when it was typed as an absolute path to elsewhere. */
    public static String name(Node by, Path path) {
        Path folder = by.origin().folder().toAbsolutePath().normalize();
        Path plain = path.toAbsolutePath().normalize();
        boolean relative = plain.startsWith(folder) || !by.text("").startsWith("/");
        String name = String.valueOf(relative ? folder.relativize(plain) : plain.getFileName());
        return name.isEmpty() ? "." : name;
    }

    /** Notes it for {@code freeze}, and what was skipped in it for {@code check}. */
    public void neededBy(Node node) {
        node.origin().referencedFiles().add(path, node);
        node.origin().referencedFiles().skip(skipped);
    }

    private String hash(CodeFileListing found) throws IOException {
        found.skipped().forEach(each -> skipped.add(new FileLeftOutOfCapture(nameOf(each.path()), each.why())));
        MessageDigest all = Sha256.start();
        byte[] buffer = new byte[BUFFER];
        for (Map.Entry<String, Path> each : found.files().entrySet()) {
            var file = new HashedFile(each.getValue(), buffer);
            if (file.privateKey()) {
                skipped.add(new FileLeftOutOfCapture(nameOf(each.getKey()), CodeFileListing.CREDENTIALS));
            } else {
                files.put(each.getKey(), file);
                all.update(line(each.getKey(), file.program() ? "program" : "file", file.digest()));
            }
        }
        found.links().forEach((link, target) -> all.update(line(link, "link", target.toString())));
        return Sha256.hex(all);
    }

    private static byte[] line(String name, String kind, String content) {
        return String.join("\0", name, kind, content, "").getBytes(UTF_8);
    }

    private String nameOf(String within) {
        return name.equals("./") ? within : name + within;
    }

    /** Relative to the declaration. A folder's ends in a slash. */
    public String name() {
        return name;
    }

    /** Where it lies, as an absolute path. */
    public Path path() {
        return path;
    }

    /** A file's own digest, or one of all the files and links in a folder that does not depend on where it lies. */
    public String digest() {
        return digest;
    }

    /** Whether it is, or holds, the file or folder that has this name and digest. */
    public boolean covers(String other, String itsDigest) {
        if (other.equals(name)) {
            return itsDigest.equals(digest);
        }
        HashedFile file = other.startsWith(nameOf(""))
                ? files.get(other.substring(nameOf("").length()))
                : null;
        return file != null && file.digest().equals(itsDigest);
    }

    public List<HashedFile> files() {
        return List.copyOf(files.values());
    }

    /** The names of its files within the folder. */
    public List<String> names() {
        return List.copyOf(files.keySet());
    }

    /** The folders within it, empty ones too. */
    public List<String> folders() {
        CodeFileListing found = contents;
        return found == null ? List.of() : found.folders();
    }

    public List<FileLeftOutOfCapture> skipped() {
        return List.copyOf(skipped);
    }

    /**
     * The name of a file that was written, added or removed at any time up to this call. It asks the file system about
     * each file and opens none that was left alone. Callers that wait together share one look.
     */
    public Optional<String> changed() {
        long before = looks.get();
        synchronized (this) {
            if (changed.isEmpty() && looks.get() == before) {
                looks.incrementAndGet();
                changed = files.entrySet().stream()
                        .filter(file -> file.getValue().changed())
                        .map(file -> nameOf(file.getKey()))
                        .findFirst()
                        .or(this::addedOrRemoved);
            }
            return changed;
        }
    }

    private Optional<String> addedOrRemoved() {
        CodeFileListing was = contents;
        try {
            if (!path.toRealPath().equals(real)) {
                return Optional.of(name);
            }
            if (was == null || was.current()) {
                return Optional.empty();
            }
            CodeFileListing now = CodeFileListing.of(real, without);
            Optional<String> difference = was.difference(now);
            if (difference.isEmpty()) {
                contents = new CodeFileListing(was.files(), was.links(), was.folders(), was.skipped(), now.listed());
            }
            return difference.map(this::nameOf);
        } catch (IOException goneOrUnreadable) {
            return Optional.of(name);
        }
    }

    /**
     * Copies the captured bytes to {@code to}, leaving alone whatever is there already. If they are no longer to be had,
     * it stops and returns the name of a file that changed.
     */
    public Optional<String> copyTo(Path to) throws IOException {
        Optional<String> other = addedOrRemoved();
        if (other.isPresent()) {
            return other;
        }
        CodeFileListing found = contents;
        Files.createDirectories(found == null ? requireNonNull(to.getParent()) : to);
        for (String folder : folders()) {
            Files.createDirectories(to.resolve(folder));
        }
        for (Map.Entry<String, HashedFile> file : files.entrySet()) {
            if (!copy(file.getValue(), to.resolve(file.getKey()))) {
                return Optional.of(nameOf(file.getKey()));
            }
        }
        for (Map.Entry<String, Path> link : found == null
                ? Set.<Map.Entry<String, Path>>of()
                : found.links().entrySet()) {
            if (!Files.exists(to.resolve(link.getKey()), LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(to.resolve(link.getKey()), link.getValue());
            }
        }
        return Optional.empty();
    }

    private static boolean copy(HashedFile file, Path copy) throws IOException {
        try {
            return copy.toFile().exists() || file.copyTo(copy);
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    /** Gives a copy's folders the modes of their sources, from the inside out, since one may forbid writing in it. */
    public void copyFolderModes(Path to) throws IOException {
        List<String> folders = folders();
        for (int i = folders.size() - 1; i >= 0; i--) {
            Files.setPosixFilePermissions(
                    to.resolve(folders.get(i)), Files.getPosixFilePermissions(real.resolve(folders.get(i))));
        }
    }
}
