package dev.study.models.internal.wire;

import okio.Utf8;
import tools.jackson.databind.JsonNode;

/** How much a model has put out so far, in text, thinking and tool calls, for when the server has not counted it. */
public final class OutputSizeCounter {
    private static final int USUAL_BYTES_PER_TOKEN = 4;
    private static final int MOST_BYTES_PER_TOKEN = 16;

    /** A few tokens can be of any length, and some servers count one or two beside the cap. */
    private static final int SMALLEST_CAP = 32;

    private long pieces;
    private long bytes;

    /** Counts one event's piece, and gives it back. */
    String add(String piece) {
        if (!piece.isEmpty()) {
            pieces++;
            bytes += Utf8.size(piece);
        }
        return piece;
    }

    public long bytes() {
        return bytes;
    }

    /** An estimate that errs on the high side, since it is charged. */
    public long tokens() {
        return Math.max(pieces, bytes / USUAL_BYTES_PER_TOKEN);
    }

    /** Whether it is plainly past a cap. Short pieces are no proof, since some servers stream a letter at a time. */
    public boolean past(long cap) {
        // A piece longer than the usual token is at least one, so such pieces need little margin.
        return (bytes > USUAL_BYTES_PER_TOKEN * pieces && pieces - pieces / 16 > Math.max(cap, SMALLEST_CAP))
                || past(Math.min(pieces, bytes / USUAL_BYTES_PER_TOKEN), cap)
                || bytes / MOST_BYTES_PER_TOKEN > Math.max(cap, SMALLEST_CAP);
    }

    /** Whether the server's own count is plainly past a cap. Its own tools take further turns, each with that cap. */
    public static boolean pastAsCounted(JsonNode request, long tokens, long cap) {
        return past(tokens, cap)
                && WireJson.onlyClientTools(request)
                && !WireJson.hasAny(request, "mcp_servers", "context_management");
    }

    private static boolean past(long tokens, long cap) {
        return tokens / 2 > Math.max(cap, SMALLEST_CAP);
    }
}
