package dev.study.evaluator.internal.run;

import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses folders that an evaluation must not write to. */
final class OutputFolderCheck {
    private OutputFolderCheck() {}

    static void requireNew(Path delivery, Path out, @Nullable Path retainTo) throws IOException {
        Path record = requireNew(delivery, out);
        if (retainTo != null) {
            Path retained = requireNew(delivery, retainTo);
            if (retained.startsWith(record) || record.startsWith(retained)) {
                throw StudyException.config(
                        "the retained folder and the evaluation's overlap\n  fix: name two separate folders");
            }
        }
    }

    private static Path requireNew(Path delivery, Path folder) throws IOException {
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !emptyFolder(folder)) {
            throw StudyException.config(
                    folder + " already exists, and a record is written once\n  fix: name a new folder");
        }
        Path existing = existing(folder);
        Path real = real(folder);
        if (real.startsWith(delivery)) {
            throw StudyException.config(
                    folder + " lies inside the delivery, which is never changed\n  fix: name a folder outside it");
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw StudyException.config(
                    "cannot make " + folder + "\n  fix: name a place in a folder that you may write to");
        }
        return real;
    }

    /** Where a folder that may not exist yet would lie, with links followed. */
    static Path real(Path folder) throws IOException {
        Path existing = existing(folder);
        return existing.toRealPath()
                .resolve(existing.relativize(folder.toAbsolutePath()))
                .normalize();
    }

    /** Relative, so that it holds when both are moved together. */
    static String wayFrom(Path record, Path folder) throws IOException {
        return real(record).relativize(real(folder)).toString();
    }

    private static Path existing(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return existing;
    }

    private static boolean emptyFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return false;
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.findAny().isEmpty();
        }
    }
}
