package dev.study.spi;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The files and folders that a declaration refers to, collected as it is read. A frozen copy of the study must hold
 * them.
 */
public final class ReferencedFiles {
    /** @param by the node that names the path, if one does */
    public record ReferencedFile(Path path, @Nullable Node by) {}

    /** What a reader gave, and the files that it named for the first time. */
    public record Read<T>(T value, List<ReferencedFile> files) {}

    private final List<ReferencedFile> referencedFiles = new ArrayList<>();
    private final Set<ReferencedFile> known = new HashSet<>();
    private final Map<Path, JsonNode> declarations = new HashMap<>();
    private final Set<Path> withheld = new HashSet<>();
    private final Set<FileLeftOutOfCapture> skipped = new TreeSet<>(Comparator.comparing(FileLeftOutOfCapture::path));
    private final HiddenFileExposureCheck exposure = new HiddenFileExposureCheck();

    public HiddenFileExposureCheck exposure() {
        return exposure;
    }

    /** Notes something that holds answers, which a sandboxed arm never sees. */
    public synchronized void withhold(Path path) {
        withheld.add(path.toAbsolutePath().normalize());
    }

    public synchronized Set<Path> withheld() {
        return Set.copyOf(withheld);
    }

    public synchronized <T> Read<T> read(Supplier<T> reader) {
        int before = referencedFiles.size();
        T value = reader.get();
        return new Read<>(value, List.copyOf(referencedFiles.subList(before, referencedFiles.size())));
    }

    public synchronized void add(Path path, @Nullable Node by) {
        var referenced = new ReferencedFile(path.toAbsolutePath().normalize(), by);
        if (known.add(referenced)) {
            referencedFiles.add(referenced);
        }
    }

    /** Notes a file that declares a part of the study, with what it says. */
    public synchronized void declares(Path file, JsonNode tree) {
        declarations.put(file.toAbsolutePath().normalize(), tree);
        add(file, null);
    }

    public synchronized Map<Path, JsonNode> declarations() {
        return Map.copyOf(declarations);
    }

    public synchronized void skip(List<FileLeftOutOfCapture> more) {
        skipped.addAll(more);
    }

    public synchronized List<ReferencedFile> all() {
        return List.copyOf(referencedFiles);
    }

    public synchronized List<FileLeftOutOfCapture> skipped() {
        return List.copyOf(skipped);
    }
}
