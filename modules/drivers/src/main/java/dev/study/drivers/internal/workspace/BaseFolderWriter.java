package dev.study.drivers.internal.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.BaseFolder;
import dev.study.core.KeptFile;
import dev.study.core.internal.driver.TrialContext;
import dev.study.drivers.internal.workspace.KeptFileSelector.FileSnapshot;
import dev.study.drivers.internal.workspace.KeptFileSelector.FolderSnapshot;
import dev.study.process.internal.capture.CredentialFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Stores a trial's {@link BaseFolder}: whatever is no change of the trial's, and yet not as the workspace had it. A
 * source that was put back is among that, with its time, so a build from before then is still stale when it is graded.
 */
final class BaseFolderWriter {
    private static final int MOST_FILES = 20_000;
    private static final long MOST_BYTES = 256L << 20;
    private static final long LARGEST_SEARCHED = 16 << 20;

    private final TrialContext trial;
    private final Path work;
    private final FolderSnapshot workspace;
    private final SortedSet<String> unkeptAdded = new TreeSet<>();
    private final SortedSet<String> unkeptChanged = new TreeSet<>();
    private boolean named;

    BaseFolderWriter(TrialContext trial, Path work, FolderSnapshot workspace) {
        this.trial = trial;
        this.work = work;
        this.workspace = workspace;
    }

    /** @param left the entries whose content the trial did not change, and all the links, at its end */
    void store(FolderSnapshot afterSetup, FolderSnapshot left) throws IOException {
        Map<String, FileSnapshot> written = new TreeMap<>(left.entries());
        written.entrySet()
                .removeIf(entry -> left.links().containsKey(entry.getKey())
                        || entry.getValue().equals(workspace.entries().get(entry.getKey())));
        boolean fits = written.size() <= MOST_FILES
                && written.values().stream().mapToLong(FileSnapshot::size).sum() <= MOST_BYTES;
        for (Map.Entry<String, FileSnapshot> entry : written.entrySet()) {
            Path file = work.resolve(entry.getKey());
            if (!fits || credential(file)) {
                leaveOut(entry.getKey());
            } else if (entry.getValue().digest().equals(KeptFile.FOLDER)) {
                trial.keepInBase(entry.getKey(), null, KeptFile.FOLDER);
            } else {
                named = named || namesWork(file);
                trial.keepInBase(entry.getKey(), file, null);
            }
        }
        left.links().forEach((name, target) -> {
            if (target.equals(afterSetup.links().get(name))
                    && !target.equals(workspace.links().get(name))) {
                storeLink(name, target);
            }
        });
        Set<String> deleted = names(workspace);
        deleted.removeAll(names(afterSetup));
        for (String name : deleted) {
            FileSnapshot old = workspace.entries().get(name);
            // A folder that was empty is still there when it has been filled.
            if (old == null || !old.digest().equals(KeptFile.FOLDER) || !Files.isDirectory(work.resolve(name))) {
                trial.keepInBase(name, null, "deleted");
            }
        }
        trial.describeBase(named ? work.toString() : null, first(unkeptAdded), first(unkeptChanged));
    }

    private void storeLink(String name, Path target) {
        Path folder = requireNonNull(work.resolve(name).getParent());
        Path end = folder.resolve(target).normalize();
        boolean inside = end.startsWith(work);
        String way = (inside ? folder.relativize(end) : end).toString();
        trial.keepInBase(name, null, KeptFile.LINK_TO + (way.isEmpty() ? "." : way));
        // Of what lies outside, only the system folders are sure to be there when it is graded.
        if (!inside && !way.matches("/(usr|etc|s?bin|lib\\w*)/.*")) {
            leaveOut(name);
        }
    }

    private boolean credential(Path file) throws IOException {
        for (Path path = file; !path.equals(work); path = requireNonNull(path.getParent())) {
            if (CredentialFiles.heldBy(path)) {
                return true;
            }
        }
        return false;
    }

    /** As the scripts of a Python environment do. */
    private boolean namesWork(Path file) throws IOException {
        return Files.size(file) <= LARGEST_SEARCHED
                && Files.readString(file, ISO_8859_1)
                        .contains(new String(work.toString().getBytes(UTF_8), ISO_8859_1));
    }

    private void leaveOut(String name) {
        boolean had = workspace.entries().containsKey(name) || workspace.links().containsKey(name);
        (had ? unkeptChanged : unkeptAdded).add(name);
    }

    private static Set<String> names(FolderSnapshot folder) {
        Set<String> names = new TreeSet<>(folder.entries().keySet());
        names.addAll(folder.links().keySet());
        return names;
    }

    private static @Nullable String first(SortedSet<String> names) {
        return names.isEmpty() ? null : names.first();
    }
}
