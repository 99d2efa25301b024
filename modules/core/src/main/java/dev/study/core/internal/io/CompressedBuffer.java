package dev.study.core.internal.io;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Collects bytes in memory, in gzip. */
public final class CompressedBuffer {
    private static final int STEP = 8 << 10;

    private final ByteArrayOutputStream packed = new ByteArrayOutputStream();
    private final OutputStream out;

    public CompressedBuffer() {
        try {
            out = new FastGzip(packed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] compress(byte[] bytes) {
        var buffer = new CompressedBuffer();
        buffer.write(bytes);
        return buffer.finish();
    }

    public static InputStream open(byte[] gzip) throws IOException {
        return new GZIPInputStream(new ByteArrayInputStream(gzip), STEP);
    }

    public void write(byte[] bytes) {
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void write(InputStream content) throws IOException {
        content.transferTo(out);
    }

    /** Gives the gzip bytes. Nothing may be written afterwards. */
    public byte[] finish() {
        try {
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    /** What is large here is mostly a stream's framing, which the fastest level already removes. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, STEP);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
