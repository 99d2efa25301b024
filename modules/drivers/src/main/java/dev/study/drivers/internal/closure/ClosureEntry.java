package dev.study.drivers.internal.closure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Sha256;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.process.internal.capture.HashedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A file or link in a closure.
 *
 * @param sha256 of a file's bytes, or of the text of a link's target
 * @param kind {@code file}, {@code program} or {@code link}
 */
public record ClosureEntry(String path, long size, String sha256, String kind) {
    /** All that a closure's folder holds now, by path. */
    static List<ClosureEntry> in(Path closure) throws IOException {
        List<ClosureEntry> members = new ArrayList<>();
        for (FolderListing.Entry entry : FolderListing.of(closure, folder -> {})) {
            if (entry.attributes().isSymbolicLink()) {
                byte[] target = Files.readSymbolicLink(entry.path()).toString().getBytes(UTF_8);
                members.add(new ClosureEntry(entry.name(), target.length, Sha256.of(target), "link"));
            } else if (entry.attributes().isRegularFile()
                    && !entry.name().equals(GeneratedFiles.CLOSURE)
                    && !entry.fileName().equals("Thumbs.db")) {
                HashedFile file = HashedFile.of(entry.path());
                members.add(new ClosureEntry(
                        entry.name(), file.size(), file.digest(), file.program() ? "program" : "file"));
            }
        }
        return members;
    }
}
