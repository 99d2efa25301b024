package dev.study.core.internal.dataset;

import dev.study.core.internal.document.StrictUtf8Reader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import tools.jackson.databind.node.ObjectNode;

/** Reads a CSV, TSV, JSON or JSON Lines file, plain or gzipped, one row at a time. */
public final class DatasetFileReader {
    private static final List<String> WORKBOOKS = List.of("xlsx", "xlsm", "xlsb", "xls", "ods", "numbers");

    /** Is given each row that is not blank, with the line on which it starts. */
    public interface Visitor {
        /** A table's cells are strings, under names without padding and in lower case. {@link RowFields} finds them. */
        void row(int line, ObjectNode row);

        /** Asked after each row; true ends the reading. */
        default boolean done() {
            return false;
        }
    }

    /** Opens the file's text from its start. */
    interface Source {
        StrictUtf8Reader open() throws IOException;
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
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        boolean gzipped = name.endsWith(".gz");
        String plain = gzipped ? name.substring(0, name.length() - ".gz".length()) : name;
        String extension = plain.substring(plain.lastIndexOf('.') + 1);
        Source source = () -> open(file, gzipped);
        try {
            if (!Files.isRegularFile(file)) {
                throw Files.exists(file)
                        ? new IOException("it is not an ordinary file")
                        : new NoSuchFileException(name);
            }
            for (TextDatasetReader reader : Extensions.onClassPath().all(TextDatasetReader.class)) {
                if (reader.names().contains(extension)) {
                    return reader.read(source, extension, origin, expected, visitor);
                }
            }
            throw WORKBOOKS.contains(extension)
                    ? workbook()
                    : new UnreadableFileException(
                            1,
                            "the file's name does not say what it holds",
                            "use a .csv, .tsv, .json or .jsonl file, or one of them with .gz");
        } catch (ZipException | EOFException e) {
            new UnreadableFileException(
                            1,
                            "the file is not gzip data, or is cut short",
                            "compress it again, or drop .gz from its name")
                    .report(origin);
        } catch (IOException e) {
            UnreadableFileException.of(file, e).report(origin);
        } catch (UnreadableFileException e) {
            e.report(origin);
        }
        return false;
    }

    private static StrictUtf8Reader open(Path file, boolean gzipped) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file));
        try {
            in.mark(4);
            String start = HexFormat.of().formatHex(in.readNBytes(4));
            in.reset();
            if (start.equals("504b0304") || start.equals("d0cf11e0")) {
                throw workbook();
            }
            if (start.startsWith("1f8b") && !gzipped) {
                throw new UnreadableFileException(1, "the file is compressed with gzip", "add .gz to its name");
            }
            return new StrictUtf8Reader(
                            gzipped ? new GZIPInputStream(in, 1 << 16) : in,
                            line -> new UnreadableFileException(
                                    line,
                                    "the row is larger than the limit of 16 MiB",
                                    "look for an unclosed quote, or move large content into files"))
                    .refusingFence();
        } catch (IOException | UnreadableFileException e) {
            in.close();
            throw e;
        }
    }

    private static UnreadableFileException workbook() {
        return new UnreadableFileException(
                1,
                "the file is a spreadsheet workbook or a zip archive, not text",
                "save the sheet as CSV in UTF-8 (in Excel: Save As, CSV UTF-8)");
    }
}
