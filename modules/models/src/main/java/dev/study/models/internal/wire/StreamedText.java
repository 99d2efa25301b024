package dev.study.models.internal.wire;

/**
 * Accumulates text that arrives in pieces. It holds one copy: a lone piece is kept as it came, and so is the text once
 * joined.
 */
final class StreamedText {
    private CharSequence text = "";

    void append(String piece) {
        if (text.isEmpty()) {
            text = piece;
        } else if (!piece.isEmpty()) {
            text = (text instanceof StringBuilder begun ? begun : new StringBuilder(text)).append(piece);
        }
    }

    boolean isEmpty() {
        return text.isEmpty();
    }

    String from(int offset) {
        return text.subSequence(offset, text.length()).toString();
    }

    String joined() {
        String joined = text.toString();
        text = joined;
        return joined;
    }

    /** The text, of which nothing is kept. */
    String take() {
        String joined = joined();
        text = "";
        return joined;
    }
}
