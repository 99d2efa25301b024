package dev.study.drivers.internal.workspace;

import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.process.internal.capture.Listing;
import dev.study.process.internal.capture.Listing.Entry;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** An arm's {@code keep}: which files of a trial's working folder are stored. */
final class Keep {
    private static final String CHANGES = "changes";

    /** A file as it was before the first goal. */
    record Before(long size, String digest, FileTime written) {}

    private final boolean changes;
    private final List<PathMatcher> globs = new ArrayList<>();

    Keep(Node node) {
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
            // To the JDK, **/ is at least one folder, and a folder's name does not stand for what it holds.
            String pattern = glob.replaceAll("\\*\\*/(?![^{]*})", "{**/,}")
                    + (glob.endsWith("/") ? "**" : glob.contains("*") ? "" : "{,/**}");
            try {
                globs.add(FileSystems.getDefault().getPathMatcher("glob:" + pattern));
            } catch (PatternSyntaxException e) {
                item.problem(
                        Text.quote(typed) + " is not a glob: " + e.getDescription(),
                        "write one like out/*.txt or **/*.py");
            }
        }
    }

    /** The state that changes are counted from. */
    Map<String, Before> before(Path work) throws IOException {
        Map<String, Before> before = new TreeMap<>();
        if (changes) {
            for (Map.Entry<String, Path> file : files(work).entrySet()) {
                Path path = file.getValue();
                before.put(
                        file.getKey(), new Before(Files.size(path), Sha256.of(path), Files.getLastModifiedTime(path)));
            }
        }
        return before;
    }

    /** Stores the files. None of the trial's processes may still run. */
    void store(Trial trial, Path work, Map<String, Before> before) throws IOException {
        if (!changes && globs.isEmpty()) {
            return;
        }
        Map<String, Path> files = files(work);
        for (Map.Entry<String, Path> entry : files.entrySet()) {
            String name = entry.getKey();
            Path file = entry.getValue();
            Before old = before.get(name);
            if (!changes) {
                trial.keep(name, file, null);
            } else if (old == null) {
                trial.keep(name, file, "added");
            } else if (old.size() != Files.size(file) || !old.digest().equals(Sha256.of(file))) {
                trial.keep(name, file, "edited");
            } else if (!old.written().equals(Files.getLastModifiedTime(file))) {
                trial.restored(Files.getLastModifiedTime(file));
            }
        }
        before.keySet().stream()
                .filter(name -> !files.containsKey(name))
                .forEach(name -> trial.keep(name, null, "deleted"));
    }

    /** The regular files that are of interest. A link to one in the folder stands for it. */
    private Map<String, Path> files(Path work) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        // The program may have removed its folder, or put a link in the place of it or of its parent.
        if (!Files.isDirectory(work) || !work.toRealPath().equals(work)) {
            return files;
        }
        for (Entry entry : Listing.of(work, Keep::unlock)) {
            if (changes || globs.stream().anyMatch(glob -> glob.matches(work.relativize(entry.path())))) {
                Optional<Path> file = entry.attributes().isSymbolicLink()
                        ? Listing.targetWithin(entry.path(), work)
                        : Optional.of(entry.path());
                file.filter(Files::isRegularFile).ifPresent(path -> {
                    unlock(path);
                    files.put(entry.name(), path);
                });
            }
        }
        return files;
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
