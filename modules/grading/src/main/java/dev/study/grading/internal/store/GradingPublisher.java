package dev.study.grading.internal.store;

import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** Writes a grading in a draft folder, then publishes it in one move, so that it appears whole or not at all. */
public final class GradingPublisher {
    private static final Set<String> UNSEALED = Set.of(HiddenTestOutputFiles.FOLDER);

    /** Fills a new folder with a grading's files, and gives the content of its {@code grading.json}. */
    public interface DraftWriter {
        ObjectNode write(Path draft) throws IOException;
    }

    private GradingPublisher() {}

    /** Storing the same files twice gives the same id, and changes only the folder's time, by which gradings are ordered. */
    public static Grading store(Result result, DraftWriter author) {
        try {
            Path draft = Files.createDirectory(result.scratch().resolve("grading-" + UUID.randomUUID()));
            try {
                Files.writeString(draft.resolve("grading.json"), Json.pretty(author.write(draft)));
                for (String name : ChecksumFile.files(draft, UNSEALED)) {
                    DurableFiles.sync(draft.resolve(name));
                }
                return Grading.open(result, publish(draft, result.gradings()));
            } finally {
                DurableFiles.delete(draft);
            }
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot store a grading in " + result.path() + ": " + Text.reason(e));
        }
    }

    private static String publish(Path draft, Path gradings) throws IOException {
        byte[] sums = ChecksumFile.list(draft, UNSEALED);
        DurableFiles.write(draft.resolve(ChecksumFile.FILE), sums);
        DurableFiles.sync(draft);
        String id = Sha256.of(sums);
        Path target = Files.createDirectories(gradings).resolve(id);
        try {
            if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
                Files.setLastModifiedTime(target, Files.getLastModifiedTime(draft));
            } else {
                DurableFiles.move(draft, target);
            }
        } catch (FileSystemException e) {
            // Another process may have stored the same grading first.
            if (!Files.isDirectory(target)) {
                throw e;
            }
        }
        return id;
    }
}
