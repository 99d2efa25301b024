package dev.study.core.internal.io;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Walks a file's lines as bytes, with their places, holding one at a time. */
public final class Lines {
    private Lines() {}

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
                for (int i = 0; i < size; i++) {
                    if (buffer[i] == '\n') {
                        line.write(buffer, from, i - from);
                        visitor.line(line.toByteArray(), offset, true);
                        offset += line.size() + 1;
                        line.reset();
                        from = i + 1;
                    }
                }
                line.write(buffer, from, size - from);
            }
            if (line.size() > 0) {
                visitor.line(line.toByteArray(), offset, false);
            }
        }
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
