package dev.study.core.internal.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines again by their place, from any thread. Those asked for in turn lie close together, so it keeps its last
 * few blocks, and most take no system call.
 */
public final class LineFile implements Closeable {
    private static final int BLOCK = 16 << 10;

    // Unlike a channel, it stays open when a reading thread is interrupted.
    private final RandomAccessFile file;
    private final @Nullable Block[] blocks = new Block[64];

    private record Block(long start, byte[] bytes) {}

    public LineFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
    }

    public synchronized byte[] at(long offset, int length) throws IOException {
        int from = (int) (offset % BLOCK);
        if (from + length > BLOCK) {
            return Lines.at(file, offset, length);
        }
        int slot = (int) (offset / BLOCK % blocks.length);
        Block block = blocks[slot];
        if (block == null || block.start != offset - from || block.bytes.length < from + length) {
            long left = file.length() - (offset - from);
            if (left < from + length) {
                throw new EOFException();
            }
            block = new Block(offset - from, Lines.at(file, offset - from, (int) Math.min(BLOCK, left)));
            blocks[slot] = block;
        }
        byte[] line = new byte[length];
        System.arraycopy(block.bytes, from, line, 0, length);
        return line;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
