package dev.study.interchange.internal.logs;

import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.BoundedInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** An Inspect log in either of its forms, read one sample at a time. */
sealed interface InspectLog extends Closeable {
    /** Each model event repeats the whole conversation, so these are most of a log. */
    Set<String> BULK = Stream.concat(
                    Stream.of("/store", "/events_data", "/error_retries/events", "/timelines"),
                    Stream.of("/events/", "/transcript/events/")
                            .flatMap(events -> Stream.of(
                                            "input", "tools", "call", "changes", "state", "sample", "result", "data")
                                    .map(member -> events + member)))
            .collect(Collectors.toUnmodifiableSet());

    Set<String> NOT_HEADER = Set.of("/samples", "/reductions", "/results/sample_reductions", "/logging");

    interface Reader {
        void read(JsonNode sample) throws IOException;
    }

    static InspectLog open(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(2), new byte[] {'P', 'K'}) ? new Archive(file) : new JsonLog(file);
        }
    }

    JsonNode header() throws IOException;

    void forEachSample(Reader reader) throws IOException;

    /** A {@code .json} log. */
    record JsonLog(Path file) implements InspectLog {
        @Override
        public JsonNode header() throws IOException {
            try (InputStream in = Files.newInputStream(file);
                    JsonParser parser = BoundedJsonReader.open(in)) {
                parser.nextToken();
                return BoundedJsonReader.read(parser, NOT_HEADER);
            }
        }

        @Override
        public void forEachSample(Reader reader) throws IOException {
            try (InputStream in = Files.newInputStream(file);
                    JsonParser parser = BoundedJsonReader.open(in)) {
                parser.nextToken();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("samples")) {
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            reader.read(BoundedJsonReader.read(parser, BULK));
                        }
                    } else {
                        parser.skipChildren();
                    }
                }
            }
        }

        @Override
        public void close() {}
    }

    /** An {@code .eval} log: a zip file with a member for each sample. Nothing of it is unpacked to the disk. */
    final class Archive implements InspectLog {
        private static final long ALWAYS_ALLOWED = 256L << 20;
        private static final long MOST_GROWTH = 500;
        private static final Pattern CHUNKED = Pattern.compile("_epoch_\\d+/sample\\.json$");

        private final ZipFile zip;
        private final long allowed;

        /** A sample that was logged again is there twice, and the later one counts. */
        private final Map<String, ZipArchiveEntry> members = new LinkedHashMap<>();

        private Archive(Path file) throws IOException {
            allowed = ALWAYS_ALLOWED + MOST_GROWTH * Files.size(file);
            try {
                zip = ZipFile.builder().setPath(file).get();
            } catch (IOException e) {
                throw new IOException("it is not a whole zip file; it may be cut short or still being written", e);
            }
            zip.getEntriesInPhysicalOrder().asIterator().forEachRemaining(entry -> members.put(entry.getName(), entry));
        }

        @Override
        public JsonNode header() throws IOException {
            if (members.values().stream().mapToDouble(ZipArchiveEntry::getSize).sum() > allowed) {
                throw new IOException("it would unpack to more than the limit of 256 MiB plus 500 times its size");
            }
            if (members.keySet().stream().anyMatch(CHUNKED.asPredicate())) {
                throw new IOException("its samples are stored in chunks, which Study does not read;"
                        + " import the log that it was converted from");
            }
            // A run that was killed has only what was written at its start.
            ZipArchiveEntry header = members.getOrDefault("header.json", members.get("_journal/start.json"));
            return header == null ? Json.object() : read(header, NOT_HEADER);
        }

        @Override
        public void forEachSample(Reader reader) throws IOException {
            for (ZipArchiveEntry member : members.values()) {
                if (member.getName().startsWith("samples/") && member.getName().endsWith(".json")) {
                    reader.read(read(member, BULK));
                }
            }
        }

        /** A member is read no further than the size that it declares, which is what the limit was checked on. */
        private JsonNode read(ZipArchiveEntry member, Set<String> skipped) throws IOException {
            try (InputStream bounded = BoundedInputStream.builder()
                            .setInputStream(zip.getInputStream(member))
                            .setMaxCount(Math.max(0, member.getSize()))
                            .get();
                    var in = new CheckedInputStream(bounded, new CRC32());
                    JsonParser parser = BoundedJsonReader.open(in)) {
                parser.nextToken();
                JsonNode value = BoundedJsonReader.read(parser, skipped);
                in.transferTo(OutputStream.nullOutputStream());
                if (in.getChecksum().getValue() != member.getCrc()) {
                    throw new IOException("its checksum does not match");
                }
                return value;
            } catch (IOException | JacksonException e) {
                throw new IOException(Text.quote(member.getName()) + ": " + Text.reason(e), e);
            }
        }

        @Override
        public void close() throws IOException {
            zip.close();
        }
    }
}
