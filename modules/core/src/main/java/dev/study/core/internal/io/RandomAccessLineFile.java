package dev.study.core.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** Reads a file's lines by offset, from any thread. */
public final class RandomAccessLineFile implements Closeable {
    // Unlike a channel, it stays open when a reading thread is interrupted.
    private final RandomAccessFile file;

    public RandomAccessLineFile(Path path) throws IOException {
        this(new RandomAccessFile(path.toFile(), "r"));
    }

    public RandomAccessLineFile(RandomAccessFile file) {
        this.file = file;
    }

    public byte[] at(long offset, int length) throws IOException {
        return LineScanner.at(file, offset, length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
