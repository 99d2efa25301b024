package dev.study.core.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.function.LongFunction;

/**
 * Reads a user's file as strict text, by default UTF-8, without its byte-order mark. A read stops at the end of a line, so a parser
 * cannot run ahead, and a bad byte or an oversized row is refused at its own line.
 */
public final class StrictTextReader extends Reader {
    /** Stands in for a bad byte. Well-formed text has it only as the second half of a pair. */
    private static final char BAD = (char) 0xDC00;

    private static final char BYTE_ORDER_MARK = (char) 0xFEFF;

    private final Reader in;
    private final Charset charset;
    private final String fix;
    private final LongFunction<UnreadableFileException> tooLarge;
    private final char[] buffer = new char[8192];
    private int position;
    private int end;
    private char previous;
    private long line = 1;
    private long rowLine = 1;
    private long rowBytes;

    /** How many backticks the text starts with, or -1 when they are not counted any more. */
    private int backticks = -1;

    /** {@code tooLarge} words the refusal of more than 16 MiB that start at a line. */
    public StrictTextReader(InputStream bytes, LongFunction<UnreadableFileException> tooLarge) {
        this(bytes, UTF_8, "save it as UTF-8", tooLarge);
    }

    /** {@code fix} is what to do about a bad byte. */
    public StrictTextReader(
            InputStream bytes, Charset charset, String fix, LongFunction<UnreadableFileException> tooLarge) {
        this.in = new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(BAD)));
        this.charset = charset;
        this.fix = fix;
        this.tooLarge = tooLarge;
    }

    /** For data, which unlike prose starts with a Markdown code fence only when it was pasted with one. */
    public StrictTextReader refusingFence() {
        backticks = 0;
        return this;
    }

    /** Starts the 16 MiB allowance again. */
    public void endRow() {
        rowBytes = 0;
        rowLine = line;
    }

    @Override
    public int read(char[] to, int offset, int length) throws IOException {
        int count = 0;
        while (count < length && (position < end || fill())) {
            char c = buffer[position++];
            char before = previous;
            previous = c;
            // UTF-16 with no mark is well-formed UTF-8 in which every other character is zero.
            if ((c == BAD && !Character.isHighSurrogate(before)) || (c == 0 && line == 1)) {
                throw new UnreadableFileException(
                        line,
                        "the file is not " + charset.name()
                                + " text; it may have another encoding, such as UTF-16 or Windows-1252",
                        fix);
            }
            if (c == BYTE_ORDER_MARK && before == 0 && line == 1) {
                continue;
            }
            backticks = backticks >= 0 && c == '`' ? backticks + 1 : -1;
            if (backticks == 3) {
                throw new UnreadableFileException(
                        1, "the file starts with a Markdown code fence", "remove the ``` lines above and below");
            }
            to[offset + count++] = c;
            boolean lineEnd = c == '\r' || c == '\n';
            rowBytes += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
            // The line ends on either side of a row are no part of it.
            if (rowBytes > DocumentReader.MAX_BYTES + (lineEnd ? 2 : 0)) {
                throw tooLarge.apply(rowLine);
            }
            if (c == '\r' || (c == '\n' && before != '\r')) {
                line++;
            }
            if (c == '\n' || (c == '\r' && position < end && buffer[position] != '\n')) {
                break;
            }
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    private boolean fill() throws IOException {
        position = 0;
        end = in.read(buffer);
        return end > 0;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
