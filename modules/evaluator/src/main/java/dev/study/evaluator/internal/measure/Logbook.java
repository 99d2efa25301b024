package dev.study.evaluator.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.custody.Seal;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Lines;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The books on the disk. An event is there before it has any effect, and one writer at a time may add to them. */
final class Logbook implements Closeable {
    static final String FILE = "budget.jsonl";

    private final Closeable lock;
    private final RandomAccessFile file;
    private final Books books;

    private Logbook(Closeable lock, RandomAccessFile file, Books books) {
        this.lock = lock;
        this.file = file;
        this.books = books;
    }

    /** Opens the folder's books, which {@code first} begins if the folder is new. */
    static Logbook open(Path root, Event.Opened first) throws IOException {
        Path path = root.resolve(FILE);
        if (!Files.exists(path)) {
            requireNew(root, first.kind());
        }
        var folder = new ResultFolder(root);
        Closeable lock = folder.lock();
        try {
            if (!Files.exists(path)) {
                Disk.publish(path, line(first), folder.local());
            }
            var reader = new Replay(path);
            Lines.read(path, reader);
            Books books = reader.books();
            if (Files.exists(root.resolve(Run.pathOf(books.nextNumber())))) {
                throw StudyException.custody(
                        path + " has lost rows: it does not account for " + Run.pathOf(books.nextNumber()));
            }
            var file = new RandomAccessFile(path.toFile(), "rw");
            file.setLength(reader.end);
            file.seek(reader.end);
            return new Logbook(lock, file, books);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static void requireNew(Path root, String kind) throws IOException {
        boolean taken = Files.exists(root);
        if (Files.isDirectory(root)) {
            try (Stream<Path> children = Files.list(root)) {
                taken = children.anyMatch(child -> !child.endsWith("local"));
            }
        }
        if (taken) {
            throw StudyException.config(root + " exists, and has no " + FILE
                    + "\n  fix: name a new folder, or that of the " + kind + " to carry on with");
        }
    }

    private static byte[] line(Event event) {
        ObjectNode row = Json.object().put("format", ResultFolder.FORMAT);
        row.setAll((ObjectNode) Json.of(event));
        return (Json.string(row.put("at", Instant.now().toString())) + "\n").getBytes(UTF_8);
    }

    Books books() {
        return books;
    }

    void add(Event event) throws IOException {
        if (!books.apply(event)) {
            throw new IllegalStateException(event + " cannot follow the events before it");
        }
        file.write(line(event));
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            file.close();
        }
    }

    /** A last row without its line feed was torn by a crash, before it had any effect. */
    private static final class Replay implements Lines.Visitor {
        private final Path path;
        private @Nullable Books books;
        private int rows;
        private long end;

        Replay(Path path) {
            this.path = path;
        }

        @Override
        public void line(byte[] line, long offset, boolean ended) {
            if (!ended) {
                return;
            }
            rows++;
            end = offset + line.length + 1;
            Event event = event(line);
            if (books == null && event instanceof Event.Opened opened) {
                books = new Books(opened);
            } else if (books == null || !books.apply(event)) {
                throw damaged();
            }
        }

        private Event event(byte[] line) {
            try {
                JsonNode row = Json.parse(line);
                Seal.requireKnownFormat(path, row);
                return Json.MAPPER.treeToValue(row, Event.class);
            } catch (JacksonException e) {
                throw damaged();
            }
        }

        Books books() {
            if (books == null) {
                throw damaged();
            }
            return books;
        }

        private StudyException damaged() {
            return StudyException.custody(
                    path + " is damaged at line " + Math.max(1, rows) + ", so what was spent is not known");
        }
    }
}
