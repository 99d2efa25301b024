package dev.study.core.internal.custody;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * One line of a journal segment: a JSON object whose last member is a checksum of the bytes before it.
 *
 * @param start which start of the trial it belongs to, from 1
 * @param seq its line in the segment, from 1
 * @param ticket the request that it is about, else 0
 * @param at milliseconds since the segment was opened
 * @param data its content as JSON, unless that is in {@code blob}
 */
public record Row(
        TrialId trial,
        int start,
        long seq,
        RowType type,
        int ticket,
        long at,
        byte[] data,
        @Nullable String blob) {
    private static final int TAIL = ",\"crc\":\"00000000\"}".length();

    /** The line, with its line feed. */
    byte[] encode() {
        String head =
                "{\"trial\":\"" + trial + "\",\"start\":" + start + ",\"seq\":" + seq + ",\"type\":\"" + type + '"'
                        + (ticket == 0 ? "" : ",\"ticket\":" + ticket) + ",\"at\":" + at
                        + (blob == null ? ",\"data\":" : ",\"blob\":\"" + blob + '"');
        ByteBuffer line = ByteBuffer.allocate(head.length() + data.length + TAIL + 1);
        line.put(head.getBytes(UTF_8)).put(data);
        return line.put(tail(line.array(), line.position())).put((byte) '\n').array();
    }

    /** The row on a line, unless it is torn or damaged. */
    static Optional<Row> decode(byte[] line) {
        int end = line.length - TAIL;
        if (end < 0 || !Arrays.equals(tail(line, end), 0, TAIL, line, end, line.length)) {
            return Optional.empty();
        }
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            Map<String, String> head = new HashMap<>();
            byte[] data = {};
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                if (name.equals("data")) {
                    data = Arrays.copyOfRange(
                            line, (int) parser.currentTokenLocation().getByteOffset(), end);
                    break;
                }
                head.put(name, parser.getString());
            }
            return Optional.of(new Row(
                    TrialId.parse(head.getOrDefault("trial", "")),
                    Integer.parseInt(head.getOrDefault("start", "")),
                    Long.parseLong(head.getOrDefault("seq", "")),
                    RowType.valueOf(head.getOrDefault("type", "").toUpperCase(Locale.ROOT)),
                    Integer.parseInt(head.getOrDefault("ticket", "0")),
                    Long.parseLong(head.getOrDefault("at", "")),
                    data,
                    head.get("blob")));
        } catch (JacksonException | IllegalArgumentException | StudyException malformed) {
            return Optional.empty();
        }
    }

    private static byte[] tail(byte[] line, int length) {
        var crc = new CRC32C();
        crc.update(line, 0, length);
        return (",\"crc\":\"" + HexFormat.of().toHexDigits((int) crc.getValue()) + "\"}").getBytes(UTF_8);
    }
}
