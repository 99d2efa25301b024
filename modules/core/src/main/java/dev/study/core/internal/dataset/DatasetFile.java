package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.document.StrictTextReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/**
 * A file for a reader.
 *
 * @param name says what it holds, which the path of a fetched file does not
 * @param origin takes the mistakes in it
 * @param options the mapping with the reader's own keys
 * @param expected the fields that the caller will look for, by which a table's header and separator are found
 */
record DatasetFile(Path path, String name, DocumentOrigin origin, Node options, Set<String> expected) {
    static final int MOST_COLUMNS = 16_384;

    /** Byte order marks, the longer first. */
    private static final List<Map.Entry<String, String>> MARKS = List.of(
            Map.entry("fffe0000", "UTF-32LE"),
            Map.entry("0000feff", "UTF-32BE"),
            Map.entry("efbbbf", "UTF-8"),
            Map.entry("fffe", "UTF-16LE"),
            Map.entry("feff", "UTF-16BE"));

    /** In lower case, and without {@code .gz}. */
    static String ending(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return plain.substring(plain.lastIndexOf('.') + 1);
    }

    boolean gzipped() {
        return name.toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    /** The declared names of a table with no header. None for one that has it. */
    List<String> columns() {
        return options.get("columns").texts();
    }

    /** Opens the file's text from its start. */
    StrictTextReader open() throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(path));
        try {
            String start = start(in);
            if (start.equals("504b0304") || start.equals("d0cf11e0")) {
                throw otherWorkbook();
            }
            if (gzipped()) {
                in = new BufferedInputStream(new GZIPInputStream(in, 1 << 16));
            } else if (start.startsWith("1f8b")) {
                throw new UnreadableFileException(1, "the file is compressed with gzip", "add .gz to its name");
            }
            return new StrictTextReader(
                            in,
                            charset(start(in)),
                            "save it as UTF-8, or name its encoding, as in dataset: {file: ..., encoding: windows-1252}",
                            DatasetFile::rowTooLarge)
                    .refusingFence();
        } catch (IOException | UnreadableFileException e) {
            in.close();
            throw e;
        }
    }

    private static String start(InputStream in) throws IOException {
        in.mark(4);
        String start = HexFormat.of().formatHex(in.readNBytes(4));
        in.reset();
        return start;
    }

    private Charset charset(String start) {
        String named = MARKS.stream()
                .filter(mark -> start.startsWith(mark.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> options.get("encoding").text(UTF_8.name()).strip());
        try {
            return Charset.forName(named);
        } catch (IllegalArgumentException unknown) {
            throw new UnreadableFileException(
                    1,
                    "its encoding " + Text.quote(named) + " is unknown",
                    "name one such as windows-1252, ISO-8859-1, Shift_JIS or UTF-16LE");
        }
    }

    static UnreadableFileException rowTooLarge(long line) {
        return new UnreadableFileException(
                line,
                "the row is larger than the limit of 16 MiB",
                "look for an unclosed quote, or move large content into files");
    }

    static UnreadableFileException tooWide(long line) {
        return new UnreadableFileException(
                line,
                "the table has more than the limit of " + Text.count(MOST_COLUMNS, "column"),
                "remove some, or check the file's line ends and separators");
    }

    static UnreadableFileException otherWorkbook() {
        return new UnreadableFileException(
                1,
                "the file is a workbook or a zip archive, and its name does not end in .xlsx",
                "save it as .xlsx or as CSV UTF-8");
    }
}
