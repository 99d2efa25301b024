package dev.study.grading.internal.store;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.spi.internal.Text;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Appends values to a JSON Lines file, and reads them back. */
public final class JsonLinesFile implements Closeable {
    private final OutputStream out;
    private long size;

    /** Adds to the file if it is there. */
    public JsonLinesFile(Path file) throws IOException {
        out = new BufferedOutputStream(
                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND), 1 << 16);
    }

    public static <T> void read(Path file, Class<T> type, Consumer<T> reader) {
        try {
            LineScanner.read(file, (line, offset, ended) -> reader.accept(Json.MAPPER.readValue(line, type)));
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.reason(e));
        }
    }

    public void add(Object value) {
        byte[] line = Json.bytes(value);
        try {
            out.write(line);
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        size += line.length + 1;
    }

    /** The bytes added so far. */
    public long size() {
        return size;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
