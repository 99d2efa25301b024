package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.spi.internal.Text;
import java.nio.ByteBuffer;

/** A ring buffer that keeps the last bytes of a stream. */
public final class OutputTail {
    private final byte[] ring;
    private long total;

    public OutputTail(int size) {
        ring = new byte[size];
    }

    public synchronized void add(byte[] bytes, int length) {
        for (int from = 0; from < length; ) {
            int at = (int) (total % ring.length);
            int size = Math.min(length - from, ring.length - at);
            System.arraycopy(bytes, from, ring, at, size);
            from += size;
            total += size;
        }
    }

    /** As {@link #text()}, and it starts anew. */
    public synchronized String take() {
        String text = text();
        total = 0;
        return text;
    }

    /** The text, after a line that says how much came before it if anything did. */
    synchronized String text() {
        if (total <= ring.length) {
            return new String(ring, 0, (int) total, UTF_8);
        }
        int at = (int) (total % ring.length);
        byte[] ordered = ByteBuffer.allocate(ring.length)
                .put(ring, at, ring.length - at)
                .put(ring, 0, at)
                .array();
        int from = cleanStart(ordered);
        return "[" + Text.count(total - ring.length + from, "earlier byte") + " left out]\n"
                + new String(ordered, from, ordered.length - from, UTF_8);
    }

    /**
     * Where the next line starts, or in a long line the next word. The cut may have fallen inside a key, and nothing
     * would mask the rest of that.
     */
    private static int cleanStart(byte[] bytes) {
        for (int at = 0; at < bytes.length / 2; at++) {
            if (bytes[at] == '\n') {
                return at + 1;
            }
        }
        int at = 0;
        while (at < bytes.length && bytes[at] > ' ' && bytes[at] != '"') {
            at++;
        }
        return at;
    }
}
