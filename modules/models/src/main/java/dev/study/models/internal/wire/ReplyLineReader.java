package dev.study.models.internal.wire;

import java.io.IOException;
import java.io.InputStream;
import okio.Buffer;

/**
 * Reads a reply's body in whole lines, up to a limit in bytes. Nobody can use part of a line, and a key that was split
 * between two reads is whole again, so it can be masked.
 */
public final class ReplyLineReader {
    private final InputStream body;
    private final byte[] fresh = new byte[8192];
    private final long limit;
    private final long lineLimit;
    private final Buffer lines = new Buffer();
    private final Buffer unfinished = new Buffer();
    private long received;
    private boolean ended;

    public ReplyLineReader(InputStream body, long limit) {
        this(body, limit, limit);
    }

    /** {@code lineLimit} bounds one line, which is all that is held. */
    public ReplyLineReader(InputStream body, long limit, long lineLimit) {
        this.lineLimit = lineLimit;
        this.body = body;
        this.limit = limit;
    }

    /** The next line with its line feed, or no bytes when no further one ends within the body and the limit. */
    public byte[] nextLine() throws IOException {
        awaitLine();
        return lines.readByteArray(lines.indexOf((byte) '\n') + 1);
    }

    /** As {@link #nextLine}, with every further line that has already come. */
    public byte[] nextLines() throws IOException {
        awaitLine();
        return lines.readByteArray();
    }

    /** Takes what has come since the last line feed. */
    public byte[] rest() {
        return unfinished.readByteArray();
    }

    /** Whether more came than the limit allows. The lines that end within it are still given. */
    public boolean pastLimit() {
        return received > limit || unfinished.size() > lineLimit;
    }

    /** The bytes that have come, with those of the read that passed the limit. */
    public long received() {
        return received;
    }

    private void awaitLine() throws IOException {
        while (lines.size() == 0 && !ended && !pastLimit()) {
            int count = body.read(fresh);
            if (count < 0) {
                ended = true;
                return;
            }
            int end = (int) Math.min(count, limit - received);
            received += count;
            while (end > 0 && fresh[end - 1] != '\n') {
                end--;
            }
            if (end > 0) {
                lines.write(unfinished, unfinished.size());
                lines.write(fresh, 0, end);
            }
            if (!pastLimit()) {
                unfinished.write(fresh, end, count - end);
            }
        }
    }
}
