package dev.study.core.internal.tree;

import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Refuses a grader's files that lie in a workspace, of which each trial gets a copy. Either may be noted first. */
public final class Exposure {
    private final Set<Path> workspaces = new HashSet<>();

    /** By real path. */
    private final NavigableMap<String, Set<Hidden>> hidden = new TreeMap<>();

    private record Hidden(Node by, String name, Path real, Optional<String> place) {
        void refuseIn(Path workspace) {
            Path within = workspace.relativize(real);
            if (!place.map(Path::of).equals(Optional.of(within))) {
                by.rowProblem(
                        "exposed",
                        Text.quote(name) + " lies in an arm's workspace, so its trials can read it",
                        "put what a trial starts with in a folder of its own"
                                + (by.name().equals("evaluate")
                                        ? ""
                                        : "; only if it is meant to see these, write files: {" + within + ": ...}"));
            }
        }
    }

    public synchronized void workspace(Path real) {
        if (workspaces.add(real)) {
            // The character after the slash is the zero.
            hidden.subMap(real + "/", real + "0").values().stream()
                    .flatMap(Set::stream)
                    .forEach(each -> each.refuseIn(real));
        }
    }

    /** @param place where it is declared to go. One that goes back to its own place in a workspace is meant to be seen */
    public synchronized void hidden(Node by, String name, Path path, Optional<String> place) throws IOException {
        var noted = new Hidden(by, name, path.toRealPath(), place);
        hidden.computeIfAbsent(noted.real().toString(), unused -> new HashSet<>())
                .add(noted);
        for (Path above = noted.real().getParent(); above != null; above = above.getParent()) {
            if (workspaces.contains(above)) {
                noted.refuseIn(above);
            }
        }
    }
}
