package dev.study.process.internal.capture;

import dev.study.core.internal.storage.ClusterOutputNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognises the caches and outputs that tools, Study among them, leave in a folder. They are no part of the code that
 * lies there.
 */
public final class GeneratedFiles {
    public static final String CLOSURE = "closure.json";
    public static final String CLOSURE_FILES = "files";
    public static final String CLOSURE_JARS = "instrument";

    private static final Set<String> NAMES = Set.of(
            ".git",
            ".DS_Store",
            "Thumbs.db",
            "__pycache__",
            ".mypy_cache",
            ".pytest_cache",
            ".ruff_cache",
            "study-results");

    private GeneratedFiles() {}

    static boolean is(FolderListing.Entry entry) {
        return NAMES.contains(entry.fileName())
                || (entry.attributes().isDirectory()
                        && (isResult(entry.path())
                                || isClosure(entry.path())
                                || holds(entry.path(), ClusterOutputNames.STORE_MARKER)));
    }

    /** What lies directly in a folder and is generated or holds credentials. */
    public static List<Path> within(Path folder) throws IOException {
        List<Path> found = new ArrayList<>();
        FolderListing.of(folder, unused -> {}, entry -> {
            if (is(entry)
                    || CredentialFiles.named(
                            entry.fileName(), entry.attributes().isDirectory())) {
                found.add(entry.path());
            }
            return false;
        });
        return found;
    }

    private static boolean isResult(Path folder) {
        return holds(folder, "inputs/declaration.json") && holds(folder, "inputs/scenarios.jsonl");
    }

    private static boolean isClosure(Path folder) {
        return holds(folder, CLOSURE) && holds(folder, CLOSURE_FILES) && holds(folder, CLOSURE_JARS);
    }

    /** {@link Files#exists} pays for an exception each time that it says no. */
    private static boolean holds(Path folder, String name) {
        return folder.resolve(name).toFile().exists();
    }

    /** The closure that a folder lies in, if any. */
    public static Optional<Path> closureAround(Path folder) {
        return Stream.iterate(folder.toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
                .filter(GeneratedFiles::isClosure)
                .findFirst();
    }

    /** The variables that keep a program declared in {@code folder} from writing into the closure that it lies in. */
    public static Map<String, String> variablesFor(Path folder) {
        // The copy that freeze checks has no closure.json yet.
        boolean frozen = Stream.iterate(folder.toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
                .anyMatch(place ->
                        place.endsWith(CLOSURE_FILES) && Files.isDirectory(place.resolveSibling(CLOSURE_JARS)));
        return frozen ? Map.of("PYTHONDONTWRITEBYTECODE", "1") : Map.of();
    }
}
