package dev.study.models.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplyLineReaderTest {
    private static final String BODY = "one\r\n\ntwo é\nrest";
    private static final int SIZE = BODY.getBytes(UTF_8).length;

    @Test
    void theLinesAreTheSameHoweverTheBytesArrive() throws IOException {
        for (int piece = 1; piece <= SIZE; piece++) {
            var reader = new ReplyLineReader(inPieces(piece), SIZE);

            assertThat(lines(reader)).containsExactly("one\r\n", "\n", "two é\n");
            assertThat(reader.rest()).asString(UTF_8).isEqualTo("rest");
            assertThat(reader.pastLimit()).isFalse();
        }
    }

    @Test
    void onlyTheLinesThatEndWithinTheLimitAreGiven() throws IOException {
        for (int piece = 1; piece <= SIZE; piece++) {
            var reader = new ReplyLineReader(inPieces(piece), 8);

            assertThat(lines(reader)).containsExactly("one\r\n", "\n");
            assertThat(reader.pastLimit()).isTrue();
            assertThat(reader.rest()).hasSizeLessThanOrEqualTo(2);
        }
    }

    @Test
    void linesThatCameTogetherAreGivenWithoutWaitingForMore() throws IOException {
        var reader = new ReplyLineReader(inPieces(8), SIZE);

        assertThat(reader.nextLines()).asString(UTF_8).isEqualTo("one\r\n\n");
        assertThat(reader.received()).isEqualTo(8);
    }

    private static List<String> lines(ReplyLineReader reader) throws IOException {
        List<String> lines = new ArrayList<>();
        for (byte[] line = reader.nextLine(); line.length > 0; line = reader.nextLine()) {
            lines.add(new String(line, UTF_8));
        }
        return lines;
    }

    private static InputStream inPieces(int piece) {
        return new ByteArrayInputStream(BODY.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(piece, length));
            }
        };
    }
}
