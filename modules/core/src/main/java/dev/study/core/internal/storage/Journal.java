package dev.study.core.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.study.core.Look;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.AppendOnlyFile;
import dev.study.core.internal.io.CompressedBuffer;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.io.Sha256;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows to a new segment of a result's journal, and stores the blobs that they cite. Any thread may call it.
 *
 * <p>After one failed write it refuses all others, so that a torn row is always the last of its segment.
 */
public final class Journal implements Closeable {
    private static final int BLOB_BYTES = 64 << 10;
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final ResultFolder folder;
    private final SecretRedactor secrets;
    private final AppendOnlyFile out;
    private final long openedAt = System.nanoTime();
    private final ReentrantLock syncLock = new ReentrantLock();
    private final Condition syncEnded = syncLock.newCondition();
    private final AtomicLong written = new AtomicLong();
    private final Path path;
    private final CRC32C sum = new CRC32C();
    private int attempts;
    private long synced;
    private boolean syncing;
    private boolean crowded;
    private volatile @Nullable StudyException broken;

    public Journal(ResultFolder folder, SecretRedactor secrets) throws IOException {
        this.folder = folder;
        this.secrets = secrets;
        Files.createDirectories(folder.journal());
        int segment = 1;
        while (Files.exists(folder.segment(segment))) {
            segment++;
        }
        this.path = folder.segment(segment);
        this.out = AppendOnlyFile.create(path);
        DurableFiles.sync(folder.root());
    }

    SecretRedactor secrets() {
        return secrets;
    }

    /** Hands a row to the operating system, and returns its sequence number. */
    public long append(TrialId trial, int start, JournalRowType type, int ticket, Object content) {
        byte[] data = secrets.json(content);
        boolean large = data.length >= BLOB_BYTES;
        String blob = large ? store(new ByteArrayInputStream(CompressedBuffer.compress(data))) : null;
        synchronized (out) {
            long at = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - openedAt);
            return copy(new JournalRow(trial, start, 0, type, ticket, at, large ? new byte[0] : data, blob), at);
        }
    }

    public void append(Look look) {
        append(JournalRow.NO_TRIAL, 0, JournalRowType.LOOK, 0, look);
    }

    /** Appends a row of another segment, whose blob has been stored, and returns its new sequence number. */
    public long copy(JournalRow row, long at) {
        synchronized (out) {
            requireIntact();
            byte[] line = new JournalRow(
                            row.trial(),
                            row.start(),
                            written.get() + 1,
                            row.type(),
                            row.ticket(),
                            at,
                            row.data(),
                            row.blob())
                    .encode();
            try {
                out.append(line);
            } catch (IOException e) {
                throw breakOn(e);
            }
            sum.update(line);
            attempts += row.type() == JournalRowType.ATTEMPT ? 1 : 0;
            return written.incrementAndGet();
        }
    }

    /** Whether this segment alone has the attempts of so many trials, and is on the disk as it was written. */
    public boolean holds(int trials) throws IOException {
        synchronized (out) {
            if (attempts != trials || !Files.isRegularFile(path)) {
                return false;
            }
            try (var stored = new CheckedInputStream(Files.newInputStream(path), new CRC32C())) {
                stored.transferTo(OutputStream.nullOutputStream());
                return stored.getChecksum().getValue() == sum.getValue();
            }
        }
    }

    /** Returns when the row {@code seq} is on the disk. One fsync serves everyone who is waiting. */
    public void sync(long seq) {
        boolean gathers;
        syncLock.lock();
        try {
            while (syncing && synced < seq) {
                crowded = true;
                syncEnded.awaitUninterruptibly();
            }
            if (synced >= seq) {
                return;
            }
            syncing = true;
            gathers = crowded;
            crowded = false;
        } finally {
            syncLock.unlock();
        }
        long covered = 0;
        try {
            covered = syncAll(gathers);
        } finally {
            syncLock.lock();
            try {
                synced = Math.max(synced, covered);
                syncing = false;
                syncEnded.signalAll();
            } finally {
                syncLock.unlock();
            }
        }
    }

    /**
     * An fsync costs as much CPU as many rows, so under contention it first waits briefly for the threads that are
     * still writing.
     */
    private long syncAll(boolean gathers) {
        requireIntact();
        long began = System.nanoTime();
        long covered = 0;
        while (covered != written.get() && System.nanoTime() - began < GATHER_NANOS && gathers) {
            covered = written.get();
            LockSupport.parkNanos(GATHER_NANOS / 4);
        }
        covered = written.get();
        try {
            out.sync();
        } catch (IOException e) {
            throw breakOn(e);
        }
        return covered;
    }

    /** Stores a blob, and returns its name once it is on the disk. */
    public String store(InputStream content) {
        requireIntact();
        try {
            Path draft = folder.local().resolve(UUID.randomUUID() + ".draft");
            try (var file = new FileOutputStream(draft.toFile())) {
                MessageDigest digest = Sha256.start();
                new DigestInputStream(content, digest).transferTo(file);
                String name = Sha256.hex(digest);
                Path blob = folder.blob(name);
                if (!Files.exists(blob)) {
                    file.getFD().sync();
                    Files.createDirectories(requireNonNull(blob.getParent()));
                    DurableFiles.move(draft, blob);
                }
                return name;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw breakOn(e);
        }
    }

    /** Throws the failure of the write that failed, if one did. */
    public void requireIntact() {
        StudyException failure = broken;
        if (failure != null) {
            throw failure;
        }
    }

    private StudyException breakOn(IOException cause) {
        var failure = folder.unwritable(cause);
        broken = failure;
        return failure;
    }

    @Override
    public void close() throws IOException {
        try (out) {
            // Not sync(seq), which refuses after a failed write: the rows before that one are worth keeping.
            out.sync();
        }
    }
}
