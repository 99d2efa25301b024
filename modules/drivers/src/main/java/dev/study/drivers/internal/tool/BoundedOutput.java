package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.spi.internal.Text;
import java.io.ByteArrayOutputStream;

/** The start and the end of what a command printed. */
final class BoundedOutput {
    private static final int HALF = 8 << 10;

    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final byte[] tail = new byte[HALF];
    private long afterHead;

    void add(byte next) {
        if (head.size() < HALF) {
            head.write(next);
        } else {
            tail[(int) (afterHead++ % HALF)] = next;
        }
    }

    String text() {
        var all = new ByteArrayOutputStream();
        all.writeBytes(head.toByteArray());
        if (afterHead > HALF) {
            all.writeBytes(("\n[" + Text.count(afterHead - HALF, "byte") + " left out]\n").getBytes(UTF_8));
        }
        for (long at = Math.max(0, afterHead - HALF); at < afterHead; at++) {
            all.write(tail[(int) (at % HALF)]);
        }
        return all.toString(UTF_8);
    }
}
