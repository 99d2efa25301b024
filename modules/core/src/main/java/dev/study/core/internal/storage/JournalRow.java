package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.CompressedBuffer;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * One line of a journal segment: a JSON object whose last member is a checksum of the bytes before it.
 *
 * @param start which start of the trial it belongs to, from 1
 * @param seq its line in the segment, from 1
 * @param ticket the request that it is about, else 0
 * @param at milliseconds since the segment was opened
 * @param data its content as JSON, unless that is in {@code blob}
 */
public record JournalRow(
        TrialId trial,
        int start,
        long seq,
        JournalRowType type,
        int ticket,
        long at,
        byte[] data,
        @Nullable String blob) {
    /** Stands in a look's row, which belongs to no trial and is stored without one. */
    static final TrialId NO_TRIAL = new TrialId(0, 0, 0);

    private static final byte[] BLANK_TAIL = ",\"crc\":\"00000000\"}".getBytes(UTF_8);
    private static final int TAIL = BLANK_TAIL.length;
    private static final Map<String, JournalRowType> TYPES =
            Stream.of(JournalRowType.values()).collect(Collectors.toMap(JournalRowType::toString, type -> type));

    /** Its JSON, from the line or from its blob in {@code folder}. */
    public byte[] content(ResultFolder folder) throws IOException {
        return blob == null ? data : unpack(Files.readAllBytes(folder.blob(blob)));
    }

    /** The JSON in a row's blob. Format 1 did not compress it, and no JSON begins as gzip does. */
    static byte[] unpack(byte[] blob) throws IOException {
        if (blob.length == 0 || blob[0] != (byte) GZIPInputStream.GZIP_MAGIC) {
            return blob;
        }
        try (InputStream json = CompressedBuffer.open(blob)) {
            return json.readAllBytes();
        }
    }

    /** The line, with its line feed. */
    byte[] encode() {
        String head = (type == JournalRowType.LOOK ? "{" : "{\"trial\":\"" + trial + "\",\"start\":" + start + ",")
                + "\"seq\":" + seq + ",\"type\":\"" + type + '"'
                + (ticket == 0 ? "" : ",\"ticket\":" + ticket) + ",\"at\":" + at
                + (blob == null ? ",\"data\":" : ",\"blob\":\"" + blob + '"');
        ByteBuffer line = ByteBuffer.allocate(head.length() + data.length + TAIL + 1);
        line.put(head.getBytes(UTF_8)).put(data);
        return line.put(tail(line.array(), line.position())).put((byte) '\n').array();
    }

    /** The row on a line, unless it is torn or damaged. */
    static Optional<JournalRow> decode(byte[] line) {
        if (!intact(line)) {
            return Optional.empty();
        }
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            return Optional.ofNullable(read(parser, line));
        } catch (JacksonException | IllegalArgumentException | ArithmeticException | StudyException malformed) {
            return Optional.empty();
        }
    }

    /** Whether a line ends in the checksum of its bytes. */
    static boolean intact(byte[] line) {
        int end = line.length - TAIL;
        return end >= 0 && Arrays.equals(tail(line, end), 0, TAIL, line, end, line.length);
    }

    /** Where the data begins on the line that this row was decoded from. */
    int dataOffset(int lineLength) {
        return lineLength - TAIL - data.length;
    }

    static byte[] dataFrom(byte[] line, int offset) {
        return Arrays.copyOfRange(line, offset, line.length - TAIL);
    }

    private static @Nullable JournalRow read(JsonParser parser, byte[] line) {
        TrialId trial = null;
        JournalRowType type = null;
        Integer start = null;
        Long seq = null;
        Long at = null;
        int ticket = 0;
        String blob = null;
        byte[] data = null;
        parser.nextToken();
        while (data == null && parser.nextName() != null) {
            String name = parser.currentName();
            parser.nextToken();
            switch (name) {
                case "trial" -> trial = TrialId.parse(parser.getString());
                case "start" -> start = Math.toIntExact(whole(parser));
                case "seq" -> seq = whole(parser);
                case "type" -> type = TYPES.get(parser.getString().toLowerCase(Locale.ROOT));
                case "ticket" -> ticket = Math.toIntExact(whole(parser));
                case "at" -> at = whole(parser);
                case "blob" -> blob = parser.getString();
                case "data" ->
                    data = dataFrom(line, (int) parser.currentTokenLocation().getByteOffset());
                default -> parser.skipChildren();
            }
        }
        if (type == JournalRowType.LOOK) {
            trial = NO_TRIAL;
            start = 0;
        }
        return trial == null || type == null || start == null || seq == null || at == null
                ? null
                : new JournalRow(trial, start, seq, type, ticket, at, data == null ? new byte[0] : data, blob);
    }

    private static long whole(JsonParser parser) {
        return parser.hasToken(JsonToken.VALUE_NUMBER_INT) ? parser.getLongValue() : Long.parseLong(parser.getString());
    }

    private static byte[] tail(byte[] line, int length) {
        var crc = new CRC32C();
        crc.update(line, 0, length);
        byte[] tail = BLANK_TAIL.clone();
        int digit = TAIL - "\"}".length();
        for (int rest = (int) crc.getValue(); rest != 0; rest >>>= 4) {
            tail[--digit] = (byte) Character.forDigit(rest & 0xf, 16);
        }
        return tail;
    }
}
