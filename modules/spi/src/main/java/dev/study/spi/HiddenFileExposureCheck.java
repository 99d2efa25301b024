package dev.study.spi;

import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files that grading reads. One that lies in a workspace, of which each trial gets a copy, is refused. Either may
 * be noted first.
 */
public final class HiddenFileExposureCheck {
    private final Set<Path> workspaces = new HashSet<>();

    /** By real path, with a slash after it. */
    private final NavigableMap<String, Set<Hidden>> hidden = new TreeMap<>();

    private final Set<Path> ofGraders = new HashSet<>();

    private record Hidden(Node by, String name, Path real, Optional<String> place, boolean placeable) {
        void refuseIn(Path workspace) {
            Path within = workspace.relativize(real);
            if (!place.map(typed -> Path.of(typed).normalize()).equals(Optional.of(within))) {
                by.rowProblem(
                        "exposed",
                        Text.quote(name) + " lies in an arm's workspace, so its trials can read it",
                        "put what a trial starts with in a folder of its own; only if it is meant to see "
                                + (placeable
                                        ? "these, write files: {" + (real.equals(workspace) ? "." : within) + ": ...}"
                                        : "this, give it a copy"));
            }
        }
    }

    public synchronized void workspace(Path real) {
        if (workspaces.add(real)) {
            // '0' follows '/' in character order, so this range is every path below the workspace.
            hidden.subMap(real + "/", real + "0").values().stream()
                    .flatMap(Set::stream)
                    .forEach(each -> each.refuseIn(real));
        }
    }

    /** Notes what a reader of a rubric or a manifest named. {@code owner} is blamed for a file that no node names. */
    public synchronized void hide(List<ReferencedFiles.ReferencedFile> files, Node owner) {
        for (ReferencedFiles.ReferencedFile file : files) {
            try {
                Path real = file.path().toRealPath();
                // An empty file holds no answer, and an arm may share a package's __init__.py with a grader.
                if (Files.isRegularFile(real) && Files.size(real) == 0) {
                    continue;
                }
                ofGraders.add(real);
                if (!hidden.containsKey(real + "/")) {
                    Node by = file.by() == null ? owner : file.by();
                    Path name =
                            by.origin().folder().toAbsolutePath().normalize().relativize(file.path());
                    note(new Hidden(by, name.toString(), real, Optional.empty(), false));
                }
            } catch (IOException gone) {
                // Its reader has said so.
            }
        }
    }

    /** @param place where it is declared to go. One that goes back to its own place in a workspace is meant to be seen */
    public synchronized void hiddenTests(Node by, String name, Path path, Optional<String> place) throws IOException {
        note(new Hidden(by, name, path.toRealPath(), place, true));
    }

    private void note(Hidden noted) {
        hidden.computeIfAbsent(noted.real() + "/", unused -> new HashSet<>()).add(noted);
        for (Path above = noted.real(); above != null; above = above.getParent()) {
            if (workspaces.contains(above)) {
                noted.refuseIn(above);
            }
        }
    }

    /** The real paths of what {@link #hide} was given. */
    public synchronized Set<Path> ofGraders() {
        return Set.copyOf(ofGraders);
    }
}
