package dev.study.core.internal.storage;

import dev.study.core.StudyException;
import dev.study.core.internal.io.LineScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a journal segment that lies outside a result, such as a worker's, with the same checks as for one inside. */
public final class JournalSegmentReader {
    /** Is given each good row. */
    public interface Visitor {
        void row(JournalRow row) throws IOException;
    }

    private final Path file;
    private final JournalRowOrderCheck orderCheck = new JournalRowOrderCheck();
    private long line;
    private boolean torn;

    private JournalSegmentReader(Path file) {
        this.file = file;
    }

    /** A torn end is ignored. Its trials may have been started before, in another segment. */
    public static void read(Path file, Visitor visitor) throws IOException {
        var segment = new JournalSegmentReader(file);
        LineScanner.read(file, (bytes, offset, ended) -> {
            Optional<JournalRow> row = segment.next(bytes);
            if (row.isPresent()) {
                visitor.row(row.get());
            }
        });
    }

    private Optional<JournalRow> next(byte[] bytes) {
        line++;
        JournalRow row = JournalRow.decode(bytes).orElse(null);
        if (row == null) {
            torn = true;
            return Optional.empty();
        }
        if (torn || row.seq() != line) {
            throw StudyException.custody(file + ":" + line + ": a row before this one is damaged or missing");
        }
        if (row.type() == JournalRowType.START && row.start() > 1) {
            orderCheck.assumeStarts(row.trial(), row.start() - 1);
        }
        orderCheck.add(row, 1).ifPresent(complaint -> {
            throw StudyException.custody(file + ":" + line + ": " + row.trial() + " " + complaint);
        });
        return Optional.of(row);
    }
}
