package dev.study.core.internal.storage;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The paths of the files in a result's folder, and the lock on it. */
public record ResultFolder(Path root) {
    /** The highest format that this version reads, and the one it writes. */
    public static final int FORMAT = 2;

    /** The folder in which results lie unless the user says otherwise. */
    public static final String USUAL_PARENT = "study-results";

    public static final String DECLARATION = "declaration.json";
    public static final String SCENARIOS = "scenarios.jsonl";

    /** The top-level names that the seal does not cover. */
    static final Set<String> OUTSIDE_SEAL =
            Set.of(ChecksumFile.FILE, "seal.json", "gradings", "judgings", "sheets", "signatures", "local");

    /** The locks that this process holds. On POSIX, closing a second channel to such a file would drop its lock. */
    private static final Map<Path, Thread> HELD = new ConcurrentHashMap<>();

    /** Writers contend for one byte of the lock file and readers try another, so looking never turns a writer away. */
    private static final long WRITERS_BYTE = 0;

    private static final long WATCHED_BYTE = 1;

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

    /** Says why a result can never be sealed, when that is so. */
    public Path spoiled() {
        return root.resolve("spoiled.txt");
    }

    public Path sums() {
        return root.resolve(ChecksumFile.FILE);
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
        Path file = local().toRealPath().resolve("lock");
        synchronized (HELD) {
            if (HELD.putIfAbsent(file, Thread.currentThread()) != null) {
                throw busy();
            }
        }
        try {
            FileChannel channel = locked(file);
            return () -> {
                try {
                    channel.close();
                } finally {
                    HELD.remove(file);
                }
            };
        } catch (IOException | RuntimeException e) {
            HELD.remove(file);
            throw e;
        }
    }

    /** As {@link #lock()}, for work that may be a step of a run which holds the lock on this thread. */
    public Closeable lockUnlessHeld() throws IOException {
        return Thread.currentThread().equals(HELD.get(local().toRealPath().resolve("lock"))) ? () -> {} : lock();
    }

    /** Whether a process holds the lock now. One that was killed does not. */
    public boolean inUse() {
        try {
            Path file = root.resolve("local").toRealPath().resolve("lock");
            synchronized (HELD) {
                if (HELD.containsKey(file)) {
                    return true;
                }
                try (var channel = FileChannel.open(file, StandardOpenOption.READ)) {
                    return channel.tryLock(WATCHED_BYTE, 1, true) == null;
                }
            }
        } catch (IOException neverLocked) {
            return false;
        }
    }

    private FileChannel locked(Path file) throws IOException {
        var channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock(WRITERS_BYTE, 1, false) == null) {
                throw busy();
            }
            channel.lock(WATCHED_BYTE, 1, false);
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** The refusal for a write that failed, as on a full disk. */
    public StudyException unwritable(IOException cause) {
        String fix = Files.exists(manifest())
                ? "what was written is intact. Make room, then finish it with study resume "
                        + ShellQuoting.path(root.toString())
                : "nothing was run. Make room, or name another folder with --out";
        return StudyException.custody("cannot write to " + root + ": " + Text.reason(cause) + "\n  fix: " + fix);
    }

    private StudyException busy() {
        return StudyException.custody(root + " is locked: another run or resume is writing to it");
    }
}
