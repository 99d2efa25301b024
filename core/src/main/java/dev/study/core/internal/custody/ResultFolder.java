package dev.study.core.internal.custody;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Set;

/** Where each part of a result lies. */
public record ResultFolder(Path root) {
    /** The highest format that this version reads, and the one it writes. */
    public static final int FORMAT = 1;

    public static final String DECLARATION = "declaration.json";
    public static final String SCENARIOS = "scenarios.jsonl";

    /** The top-level names that the seal does not cover. */
    static final Set<String> OUTSIDE_SEAL = Set.of(Checksums.FILE, "seal.json", "gradings", "signatures", "local");

    public Path manifest() {
        return root.resolve("manifest.json");
    }

    public Path inputs() {
        return root.resolve("inputs");
    }

    public Path journal() {
        return root.resolve("journal");
    }

    public Path segment(int number) {
        return journal().resolve(String.format(Locale.ROOT, "%06d.jsonl", number));
    }

    public Path blob(String digest) {
        if (!Sha256.isDigest(digest)) {
            throw StudyException.custody(root + " cites " + Text.quote(digest) + ", which is not a blob's name");
        }
        return root.resolve("blobs").resolve(digest);
    }

    public Path sums() {
        return root.resolve(Checksums.FILE);
    }

    public Path seal() {
        return root.resolve("seal.json");
    }

    /** The folder for locks and unfinished work, made if it is not there. */
    public Path local() throws IOException {
        return Files.createDirectories(root.resolve("local"));
    }

    /** Keeps every other writer out until it is closed, or this process ends. */
    public Closeable lock() throws IOException {
        var channel = FileChannel.open(local().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                return channel;
            }
        } catch (OverlappingFileLockException heldByThisProcess) {
            // Not closed: on POSIX that would drop the lock that the other thread holds.
            throw busy();
        }
        channel.close();
        throw busy();
    }

    private StudyException busy() {
        return StudyException.custody(root + " is locked: another run or resume is writing to it");
    }
}
