package dev.study.process.internal.sandbox;

import java.io.ByteArrayOutputStream;

/** Keeps the start of a stream up to a limit, and reports any excess. */
final class CappedOutputBuffer {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final long most;
    private final Runnable onExcess;

    CappedOutputBuffer(long most, Runnable onExcess) {
        this.most = most;
        this.onExcess = onExcess;
    }

    void add(byte[] bytes, int length) {
        int room = (int) Math.min(length, most - kept.size());
        kept.write(bytes, 0, room);
        if (room < length) {
            onExcess.run();
        }
    }

    byte[] bytes() {
        return kept.toByteArray();
    }
}
