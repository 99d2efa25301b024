package dev.study.evaluator.internal.delivery;

import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Sha256;
import dev.study.evaluator.internal.delivery.DeliverySnapshot.Kind;
import dev.study.evaluator.internal.delivery.DeliverySnapshot.Member;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FolderListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A copy of the delivery that its programs may add to. Whatever lies in it is theirs, so no link is followed, and it is
 * written to only while none of them runs.
 */
public final class DeliveryWorkingCopy implements AutoCloseable {
    /** Interpreters, package managers and Git rewrite these unasked, wherever they lie. */
    private static final Pattern TOOLS_OWN = Pattern.compile(
            "(^|/)(__pycache__|\\.(pytest|mypy|ruff)_cache|\\.git"
                    + "|node_modules|[^/]+\\.egg-info|package-lock\\.json|pnpm-lock\\.yaml|(yarn|uv|poetry|Cargo|Gemfile)\\.lock)(/|$)");

    private final DeliverySnapshot artifact;
    private final List<String> derived;
    private final ScratchFolder scratch;

    /** For each file that was found unchanged, what the kernel then said of it. No program can set that back. */
    private final Map<String, Object> verified = new HashMap<>();

    private Map<String, Object> marked = Map.of();

    private DeliveryWorkingCopy(DeliverySnapshot artifact, List<String> derived) throws IOException {
        this.artifact = artifact;
        this.derived = derived;
        scratch = ScratchFolder.create();
    }

    /** @param derived the files and folders that may be changed too */
    public static DeliveryWorkingCopy of(DeliverySnapshot artifact, List<String> derived) throws IOException {
        var copy = new DeliveryWorkingCopy(artifact, derived);
        artifact.freeze(copy.root());
        return copy;
    }

    /** Another copy, with all that has been built in this one. */
    public DeliveryWorkingCopy fork() throws IOException {
        var copy = new DeliveryWorkingCopy(artifact, derived);
        copyAll(root(), copy.root());
        return copy;
    }

    /** Copies what a program has left in a folder to an empty one, and follows no link. */
    public static void copyAll(Path from, Path folder) throws IOException {
        for (FolderListing.Entry entry : entries(from)) {
            Path to = folder.resolve(entry.name());
            if (entry.attributes().isDirectory()) {
                Files.createDirectory(to);
            } else if (entry.attributes().isSymbolicLink()) {
                Files.createSymbolicLink(to, Files.readSymbolicLink(entry.path()));
            } else {
                DeliverySnapshot.copyFile(entry.path(), to, DeliverySnapshot.kindOf(entry.path()));
            }
        }
        ExecutableFinder.awaitWritten();
    }

    /** The names of the virtual environments that have been made at its top. */
    public List<String> virtualEnvironments() throws IOException {
        try (Stream<Path> children = Files.list(root())) {
            return children.filter(DeliverySnapshot::virtualEnvironment)
                    .map(folder -> String.valueOf(folder.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    public Path root() {
        return scratch.work();
    }

    /** Notes the state that {@link #undo()} goes back to. */
    public void mark() throws IOException {
        marked = entries().stream().collect(Collectors.toMap(FolderListing.Entry::name, DeliveryWorkingCopy::stamp));
    }

    private static Object stamp(FolderListing.Entry entry) {
        var attributes = entry.attributes();
        return attributes.isDirectory()
                ? Kind.FOLDER
                : List.of(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
    }

    /** The delivery's own files that are no longer as they were, outside the derived folders. */
    public List<String> changed() {
        Set<String> changed = new LinkedHashSet<>();
        for (Member member : artifact.members()) {
            String folder = member.path().substring(0, Math.max(0, member.path().lastIndexOf('/')));
            if (!derived(member.path()) && (changed.contains(folder) || !intact(member))) {
                changed.add(member.path());
            }
        }
        return List.copyOf(changed);
    }

    private boolean derived(String path) {
        return TOOLS_OWN.matcher(path).find()
                || derived.stream().anyMatch(folder -> path.equals(folder) || path.startsWith(folder + "/"));
    }

    private boolean intact(Member member) {
        Path path = root().resolve(member.path());
        try {
            if (member.kind() == Kind.FOLDER) {
                return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
            }
            if (member.kind() == Kind.LINK) {
                return Files.readSymbolicLink(path).equals(DeliverySnapshot.linkText(member));
            }
            Map<String, Object> state =
                    Files.readAttributes(path, "unix:ino,ctime,size,isRegularFile", LinkOption.NOFOLLOW_LINKS);
            boolean same = state.equals(verified.get(member.path()))
                    || (Objects.equals(state.get("isRegularFile"), true)
                            && Objects.equals(state.get("size"), member.size())
                            // Making a file executable is no edit, and npm does it to a workspace's commands.
                            && (member.kind() == Kind.FILE || DeliverySnapshot.kindOf(path) == member.kind())
                            && Sha256.of(path).equals(member.sha256()));
            if (same) {
                verified.put(member.path(), state);
            }
            return same;
        } catch (IOException goneOrShut) {
            return false;
        }
    }

    /**
     * Puts the delivery's files back. What was written since the mark goes too: it may be built from the changed ones.
     *
     * @return whether any such work was lost
     */
    public boolean undo() throws IOException {
        boolean lost = false;
        for (FolderListing.Entry entry : entries().stream()
                .filter(each -> !stamp(each).equals(marked.get(each.name())))
                .toList()) {
            DurableFiles.delete(entry.path());
            lost |= derived(entry.name()) || artifact.member(entry.name()).isEmpty();
        }
        Set<String> changed = Set.copyOf(changed());
        for (Member member : artifact.members()) {
            Path path = root().resolve(member.path());
            if (changed.contains(member.path())
                    || (marked.containsKey(member.path()) && !Files.exists(path, LinkOption.NOFOLLOW_LINKS))) {
                DurableFiles.delete(path);
                artifact.place(member, root());
            }
        }
        ExecutableFinder.awaitWritten();
        return lost;
    }

    private List<FolderListing.Entry> entries() throws IOException {
        return entries(root());
    }

    private static List<FolderListing.Entry> entries(Path folder) throws IOException {
        return FolderListing.of(folder, DeliveryWorkingCopy::unlock, entry -> true);
    }

    /** A program may have shut a folder, to Study or to the next program. */
    private static void unlock(Path folder) {
        var file = folder.toFile();
        file.setReadable(true);
        file.setWritable(true);
        file.setExecutable(true);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
