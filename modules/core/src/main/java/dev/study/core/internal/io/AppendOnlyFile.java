package dev.study.core.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Appends lines to a log that must survive a crash. Any thread may call it.
 *
 * <p>After one failure it appends nothing more, so that a torn line is always the last of its file.
 */
public final class AppendOnlyFile implements Closeable {
    // A stream, because a channel closes itself when a thread that uses it is interrupted.
    private final FileOutputStream out;
    private volatile @Nullable IOException failure;

    private AppendOnlyFile(Path file) throws IOException {
        out = new FileOutputStream(file.toFile(), true);
    }

    /** Begins a log, whose name is on the disk when this returns. Of two that ask for one name, the second fails. */
    public static AppendOnlyFile create(Path file) throws IOException {
        Files.createFile(file);
        DurableFiles.sync(requireNonNull(file.toAbsolutePath().getParent()));
        return new AppendOnlyFile(file);
    }

    /** Continues a log after its first {@code length} bytes. What follows them, a torn line, is dropped. */
    public static AppendOnlyFile resume(Path file, long length) throws IOException {
        try (var whole = new RandomAccessFile(file.toFile(), "rw")) {
            whole.setLength(length);
        }
        return new AppendOnlyFile(file);
    }

    /** Hands a line, which ends in its line feed, to the operating system. */
    public synchronized void append(byte[] line) throws IOException {
        IOException earlier = failure;
        if (earlier != null) {
            throw new IOException(earlier.getMessage(), earlier);
        }
        try {
            out.write(line);
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    /** Returns when every line appended so far is on the disk. Other threads may append meanwhile. */
    public void sync() throws IOException {
        try {
            out.getFD().sync();
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
