package dev.study.models.internal.chain;

import dev.study.core.Exchange;
import dev.study.core.internal.io.CompressedBuffer;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Keeps a reply's bytes as they arrive. A long stream is mostly framing, so it is kept compressed. */
final class ReplyBuffer {
    private static final int PLAIN_BYTES = 256 << 10;

    private final Buffer plain = new Buffer();
    private @Nullable CompressedBuffer compressed;
    private long size;

    void write(byte[] bytes) {
        size += bytes.length;
        if (size <= PLAIN_BYTES) {
            plain.write(bytes);
            return;
        }
        if (compressed == null) {
            compressed = new CompressedBuffer();
            compressed.write(plain.readByteArray());
        }
        compressed.write(bytes);
    }

    long size() {
        return size;
    }

    /** Hands over the bytes, so it is called once. */
    Exchange.Body take() {
        if (compressed == null) {
            return Exchange.Body.of(plain.readByteArray());
        }
        byte[] gzip = compressed.finish();
        return Exchange.Body.from(size, () -> CompressedBuffer.open(gzip));
    }
}
