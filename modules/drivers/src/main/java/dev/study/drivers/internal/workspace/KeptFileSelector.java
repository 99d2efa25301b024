package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.KeptFile;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Glob;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.capture.FolderListing.Entry;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** An arm's {@code keep}: selects and stores the files of a trial's working folder that go into the result. */
final class KeptFileSelector {
    private static final String CHANGES = "changes";

    /** A file as it was before the first goal. For what is no file, {@code digest} is its description. */
    record FileSnapshot(long size, String digest, FileTime written, boolean executable) {}

    /** @param links every link, with its target as it is written */
    record FolderSnapshot(Map<String, FileSnapshot> entries, Map<String, Path> links) {}

    /**
     * What is of interest in a working folder.
     *
     * @param files regular files; a link to one in the folder stands for it
     * @param folders empty folders and links to folders inside, each as {@link KeptFile#change} describes it
     * @param links every link, with its target as it is written
     */
    private record Found(Map<String, Path> files, Map<String, String> folders, Map<String, Path> links) {}

    private final boolean changes;
    private final List<PathMatcher> globs = new ArrayList<>();

    KeptFileSelector(Node node) {
        changes = Json.text(node.json()).equals(CHANGES);
        if (!node.json().isString()) {
            node.items().forEach(this::readGlob);
        } else if (!changes) {
            node.problem(
                    "\"keep\" must be changes or a list of globs",
                    "write keep: changes, or keep: [" + Text.quote(node.text("")) + "]");
        }
    }

    private void readGlob(Node item) {
        String typed = item.text("");
        String glob = typed.replaceFirst("^(\\./)+", "");
        if (typed.equals(CHANGES)) {
            item.problem(
                    "in a list, changes would be the name of a file",
                    "write keep: changes, or ./changes for such a file");
        } else if (glob.isEmpty()
                || glob.equals(".")
                || glob.startsWith("/")
                || List.of(glob.split("/")).contains("..")) {
            item.problem(
                    Text.quote(typed) + " names nothing inside the working folder",
                    "write a relative glob, such as out/*.txt, or ** for everything");
        } else {
            try {
                globs.add(Glob.withContents(glob));
            } catch (PatternSyntaxException e) {
                item.problem(
                        Text.quote(typed) + " is not a glob: " + e.getDescription(),
                        "write one like out/*.txt or **/*.py");
            }
        }
    }

    boolean keepsAny() {
        return changes || !globs.isEmpty();
    }

    /** The state that changes are counted from. */
    FolderSnapshot before(Path work) throws IOException {
        if (!changes) {
            return new FolderSnapshot(Map.of(), Map.of());
        }
        Found found = find(work);
        Map<String, FileSnapshot> entries = new TreeMap<>();
        found.folders()
                .forEach((name, kind) -> entries.put(name, new FileSnapshot(0, kind, FileTime.fromMillis(0), false)));
        for (Map.Entry<String, Path> file : found.files().entrySet()) {
            entries.put(file.getKey(), snapshot(file.getValue(), Sha256.of(file.getValue())));
        }
        return new FolderSnapshot(entries, found.links());
    }

    private static FileSnapshot snapshot(Path file, String digest) throws IOException {
        return new FileSnapshot(Files.size(file), digest, Files.getLastModifiedTime(file), Files.isExecutable(file));
    }

    /** Stores the files. None of the trial's processes may still run. */
    void store(TrialContext trial, Path work, FolderSnapshot beforeSetup, FolderSnapshot afterSetup)
            throws IOException {
        if (!keepsAny()) {
            return;
        }
        Found found = find(work);
        Map<String, Path> files = found.files();
        Map<String, FileSnapshot> before = afterSetup.entries();
        Map<String, FileSnapshot> untouched = new TreeMap<>();
        for (Map.Entry<String, Path> entry : files.entrySet()) {
            String name = entry.getKey();
            Path file = entry.getValue();
            FileSnapshot old = before.get(name);
            if (!changes) {
                trial.keep(name, file, null);
            } else if (old == null) {
                trial.keep(name, file, "added");
            } else if (old.size() != Files.size(file) || !old.digest().equals(Sha256.of(file))) {
                trial.keep(name, file, "edited");
            } else {
                untouched.put(name, snapshot(file, old.digest()));
            }
        }
        found.folders().forEach((name, kind) -> {
            FileSnapshot old = before.get(name);
            if (old == null || !old.digest().equals(kind)) {
                trial.keep(name, null, kind);
            } else {
                untouched.put(name, old);
            }
        });
        before.entrySet().stream()
                // A folder that was empty is still there when it has been filled.
                .filter(old -> !old.getValue().digest().equals(KeptFile.FOLDER)
                        || !Files.isDirectory(work.resolve(old.getKey())))
                .map(Map.Entry::getKey)
                .filter(name -> !files.containsKey(name) && !found.folders().containsKey(name))
                .forEach(name -> trial.keep(name, null, "deleted"));
        if (changes) {
            new BaseFolderWriter(trial, work, beforeSetup)
                    .store(afterSetup, new FolderSnapshot(untouched, found.links()));
        }
    }

    private Found find(Path work) throws IOException {
        var found = new Found(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        // The program may have removed its folder, or put a link in the place of it or of its parent.
        if (!Files.isDirectory(work) || !work.toRealPath().equals(work)) {
            return found;
        }
        for (Entry entry : FolderListing.of(work, KeptFileSelector::unlock)) {
            // A folder is listed before what it holds.
            Path parent = requireNonNull(entry.path().getParent());
            found.folders().remove(work.relativize(parent).toString());
            if (!changes && globs.stream().noneMatch(glob -> glob.matches(work.relativize(entry.path())))) {
                continue;
            }
            boolean link = entry.attributes().isSymbolicLink();
            if (link) {
                found.links().put(entry.name(), Files.readSymbolicLink(entry.path()));
            }
            Path target = link ? FolderListing.targetWithin(entry.path(), work).orElse(null) : entry.path();
            if (target != null && Files.isRegularFile(target)) {
                unlock(target);
                found.files().put(entry.name(), target);
            } else if (target != null && Files.isDirectory(target)) {
                String way =
                        target.equals(parent) ? "." : parent.relativize(target).toString();
                found.folders().put(entry.name(), link ? KeptFile.LINK_TO + way : KeptFile.FOLDER);
            }
        }
        return found;
    }

    private static void unlock(Path path) {
        if (!Files.isReadable(path)) {
            path.toFile().setReadable(true);
        }
        if (Files.isDirectory(path) && !Files.isExecutable(path)) {
            path.toFile().setExecutable(true);
        }
    }
}
