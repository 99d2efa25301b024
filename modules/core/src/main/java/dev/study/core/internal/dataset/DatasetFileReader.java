package dev.study.core.internal.dataset;

import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipException;
import tools.jackson.databind.node.ObjectNode;

/** Reads a file one row at a time, with the built-in reader that its name calls for. */
public final class DatasetFileReader {
    private static final List<String> OTHER_WORKBOOKS = List.of("xlsb", "xls", "ods", "numbers");

    /** Is given each row that is not blank, with the line on which it starts. */
    public interface Visitor {
        /** A table's cells are strings, under names without padding and in lower case. {@link RowFields} finds them. */
        void row(int line, ObjectNode row);

        /** Is told where the next rows of a dataset come from. */
        default void file(DocumentOrigin origin) {}

        /** Asked after each row; true ends the reading. */
        default boolean done() {
            return false;
        }
    }

    private DatasetFileReader() {}

    /**
     * Reads the rows, and notes each mistake in the file as a problem of {@code origin}.
     *
     * @param origin that of the file itself, see {@link DocumentOrigin#beside}
     * @param expected the fields that the caller will look for, by which a table's header and separator are found
     * @return whether every row could be read
     */
    public static boolean read(Path file, DocumentOrigin origin, Set<String> expected, Visitor visitor) {
        Node none = Node.mapping(origin, 1, "dataset", Map.of());
        return read(new DatasetFile(file, String.valueOf(file.getFileName()), origin, none, expected), visitor);
    }

    static boolean read(DatasetFile file, Visitor visitor) {
        try {
            if (!Files.isRegularFile(file.path())) {
                throw Files.exists(file.path())
                        ? new IOException("it is not an ordinary file")
                        : new NoSuchFileException(file.name());
            }
            return readerOf(file.name()).orElseThrow(() -> unknown(file)).read(file, visitor);
        } catch (ZipException | EOFException e) {
            new UnreadableFileException(
                            1,
                            "the file is not gzip data, or is cut short",
                            "compress it again, or drop .gz from its name")
                    .report(file.origin());
        } catch (IOException e) {
            UnreadableFileException.of(file.path(), e).report(file.origin());
        } catch (UnreadableFileException e) {
            e.report(file.origin());
        }
        return false;
    }

    static Optional<BuiltInDatasetReader> readerOf(String name) {
        return Extensions.onClassPath().all(BuiltInDatasetReader.class).stream()
                .filter(reader -> reader.names().contains(DatasetFile.ending(name)))
                .findFirst();
    }

    private static UnreadableFileException unknown(DatasetFile file) {
        return OTHER_WORKBOOKS.contains(DatasetFile.ending(file.name()))
                ? DatasetFile.otherWorkbook()
                : new UnreadableFileException(
                        1,
                        "the file's name does not say what it holds",
                        "use .csv, .tsv, .json or .jsonl, one of them with .gz, .parquet or .xlsx");
    }
}
