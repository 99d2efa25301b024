package dev.study.core.internal.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's lines by offset, from any thread. Those asked for in turn lie close together, so the blocks read last
 * are cached, and most lines take no system call.
 */
public final class RandomAccessLineFile implements Closeable {
    private static final int BLOCK = 16 << 10;

    /** 2 MiB for all files, since a cluster's result can have thousands. */
    private static final AtomicReferenceArray<@Nullable Block> KEPT = new AtomicReferenceArray<>(128);

    // Unlike a channel, it stays open when a reading thread is interrupted.
    private final RandomAccessFile file;

    private record Block(RandomAccessLineFile of, long start, byte[] bytes) {}

    public RandomAccessLineFile(Path path) throws IOException {
        this(new RandomAccessFile(path.toFile(), "r"));
    }

    public RandomAccessLineFile(RandomAccessFile file) {
        this.file = file;
    }

    public byte[] at(long offset, int length) throws IOException {
        int from = (int) (offset % BLOCK);
        if (length > BLOCK - from) {
            return LineScanner.at(file, offset, length);
        }
        long start = offset - from;
        int slot = Math.floorMod(hashCode() + offset / BLOCK, KEPT.length());
        Block block = KEPT.get(slot);
        if (block == null || !equals(block.of) || block.start != start || block.bytes.length < from + length) {
            long left = file.length() - start;
            if (left < from + length) {
                throw new EOFException();
            }
            block = new Block(this, start, LineScanner.at(file, start, (int) Math.min(BLOCK, left)));
            KEPT.set(slot, block);
        }
        return Arrays.copyOfRange(block.bytes, from, from + length);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
