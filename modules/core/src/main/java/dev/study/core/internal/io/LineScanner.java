package dev.study.core.internal.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Scans a file's lines as bytes, with their offsets, holding one at a time. */
public final class LineScanner {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;

    private LineScanner() {}

    /** Is given each line, without its line feed. */
    public interface Visitor {
        /** {@code ended} is false for a last line that has no line feed. */
        void line(byte[] line, long offset, boolean ended) throws IOException;
    }

    public static void read(Path file, Visitor visitor) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            var line = new ByteArrayOutputStream();
            byte[] buffer = new byte[1 << 16];
            long offset = 0;
            for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
                int from = 0;
                for (int end = lineFeed(buffer, 0, size); end < size; end = lineFeed(buffer, from, size)) {
                    byte[] whole = Arrays.copyOfRange(buffer, from, end);
                    if (line.size() > 0) {
                        line.writeBytes(whole);
                        whole = line.toByteArray();
                        line.reset();
                    }
                    visitor.line(whole, offset, true);
                    offset += whole.length + 1;
                    from = end + 1;
                }
                line.write(buffer, from, size - from);
            }
            if (line.size() > 0) {
                visitor.line(line.toByteArray(), offset, false);
            }
        }
    }

    /** Where the next line feed is, or {@code to}. It passes over eight bytes at a time while they hold none. */
    private static int lineFeed(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            // Line feeds become zeros, and only a zero starts a borrow into a top bit that was clear.
            long word = (long) WORDS.get(bytes, at) ^ ('\n' * EACH_BYTE);
            if (((word - EACH_BYTE) & ~word & (EACH_BYTE << 7)) != 0) {
                break;
            }
        }
        while (at < to && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    /** Reads one line again. Unlike a channel, the file stays open when a reading thread is interrupted. */
    public static byte[] at(RandomAccessFile file, long offset, int length) throws IOException {
        byte[] line = new byte[length];
        synchronized (file) {
            file.seek(offset);
            file.readFully(line);
        }
        return line;
    }
}
