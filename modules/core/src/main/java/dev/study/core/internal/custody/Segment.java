package dev.study.core.internal.custody;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Lines;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a segment that lies outside a result, and holds it to the rules of one inside. */
public final class Segment {
    /** Is given each good row. */
    public interface Visitor {
        void row(Row row) throws IOException;
    }

    private final Path file;
    private final Pairing pairing = new Pairing();
    private long line;
    private boolean torn;

    private Segment(Path file) {
        this.file = file;
    }

    /** A torn end is ignored. Its trials may have been started before, in another segment. */
    public static void read(Path file, Visitor visitor) throws IOException {
        var segment = new Segment(file);
        Lines.read(file, (bytes, offset, ended) -> {
            Optional<Row> row = segment.next(bytes);
            if (row.isPresent()) {
                visitor.row(row.get());
            }
        });
    }

    private Optional<Row> next(byte[] bytes) {
        line++;
        Row row = Row.decode(bytes).orElse(null);
        if (row == null) {
            torn = true;
            return Optional.empty();
        }
        if (torn || row.seq() != line) {
            throw StudyException.custody(file + ":" + line + ": a row before this one is damaged or missing");
        }
        if (row.type() == RowType.START && row.start() > 1) {
            pairing.assumeStarts(row.trial(), row.start() - 1);
        }
        pairing.add(row, 1).ifPresent(complaint -> {
            throw StudyException.custody(file + ":" + line + ": " + row.trial() + " " + complaint);
        });
        return Optional.of(row);
    }
}
