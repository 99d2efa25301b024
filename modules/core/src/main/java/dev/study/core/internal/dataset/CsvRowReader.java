package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import de.siegmar.fastcsv.reader.FieldModifiers;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.StrictUtf8Reader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Reads the rows of a CSV or TSV file. A row that does not fit the header is refused, never padded or cut. */
final class CsvRowReader {
    private static final int MOST_COLUMNS = 16_384;
    private static final int MOST_MISFITS = 1000;
    private static final Pattern LINE = Pattern.compile("(?:at|in) line (\\d+)");
    private static final Pattern RULE = Pattern.compile(" *(:?-{3,}:?)? *");
    private static final FieldModifier UNSPACE = new FieldModifier() {
        @Override
        public String modify(long line, int index, boolean quoted, String cell) {
            return index > 0 && !quoted ? cell.stripLeading() : cell;
        }
    };

    private final TableHeader header;
    private final DocumentOrigin origin;
    private final List<String> typed;

    /** Up to the last column that has a name. One without, such as a data frame's index, is empty here. */
    private final List<String> names;

    private CsvRowReader(TableHeader header, DocumentOrigin origin, List<String> cells) {
        this.header = header;
        this.origin = origin;
        this.typed = cells.stream().map(TableHeader::name).toList();
        this.names = names(typed.subList(0, filledWidth(typed)), header.line());
    }

    static boolean read(
            DatasetFileReader.Source source,
            TableHeader header,
            DocumentOrigin origin,
            DatasetFileReader.Visitor visitor)
            throws IOException {
        try (StrictUtf8Reader text = source.open()) {
            CsvRowReader table = null;
            int misfits = 0;
            for (CsvRecord row :
                    records(text, header.separator(), header.line() - 1, header.spaced() ? UNSPACE : null)) {
                List<String> cells = row.getFields();
                if (filledWidth(cells) == 0) {
                    continue;
                }
                text.endRow();
                int line = (int) row.getStartingLineNumber();
                if (table == null) {
                    table = new CsvRowReader(header, origin, cells);
                } else if (table.fits(line, cells)) {
                    visitor.row(line, table.row(cells));
                } else {
                    misfits++;
                }
                if (visitor.done() || misfits > MOST_MISFITS) {
                    break;
                }
            }
            return misfits == 0;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            throw explain(e);
        }
    }

    /** With {@code spacing}, spaces may stand around a quoted cell, and every cell passes through it. */
    static Iterable<CsvRecord> records(
            Reader text, String separator, long skippedLines, @Nullable FieldModifier spacing) {
        // The text itself refuses a row past the limit, before these do.
        int room = 2 * DocumentReader.MAX_BYTES;
        CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(separator)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .skipEmptyLines(false)
                .trimWhitespacesAroundQuotes(spacing != null)
                .allowUnclosedQuote(false)
                .maxBufferSize(room)
                .build(
                        CsvRecordHandler.of(limits -> limits.maxRecordSize(room)
                                .maxFieldSize(room)
                                .maxFields(MOST_COLUMNS)
                                .fieldModifier(requireNonNullElse(spacing, FieldModifiers.NOP))),
                        text);
        reader.skipLines((int) skippedLines);
        return reader;
    }

    private static UnreadableFileException explain(CsvParseException error) {
        Throwable cause = requireNonNullElse(error.getCause(), error);
        if (cause instanceof UnreadableFileException unreadable) {
            return unreadable;
        }
        String message = error.getMessage() + " " + cause.getMessage();
        Matcher found = LINE.matcher(message);
        long line = found.find() ? Long.parseLong(found.group(1)) : 1;
        String fix = "put the whole cell in double quotes, and double each quote inside it (\"\")";
        if (message.contains("Unclosed")) {
            return new UnreadableFileException(line, "a quote opens in this row and is never closed", fix);
        }
        return message.contains("closing quote")
                ? new UnreadableFileException(
                        line, "a quote in this row is not closed, or text follows the closing quote", fix)
                : new UnreadableFileException(
                        line,
                        "the row has more than " + Text.count(MOST_COLUMNS, "cell"),
                        "check the file's line ends and separators");
    }

    /** Lower case makes the stored rows the same however the header was typed, unless it would join two columns. */
    private static List<String> names(List<String> typed, long line) {
        Set<String> seen = new HashSet<>();
        Map<String, Integer> spellings = new HashMap<>();
        for (String name : typed) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new UnreadableFileException(
                        line,
                        "the header has a duplicate column " + Text.quote(name),
                        "rename or remove one of the two");
            }
            spellings.merge(lower(name), 1, Integer::sum);
        }
        return typed.stream()
                .map(name -> spellings.getOrDefault(lower(name), 0) == 1 ? lower(name) : name)
                .toList();
    }

    private static String lower(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equalsIgnoreCase(name) ? lower : name;
    }

    private static int filledWidth(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    private boolean fits(int line, List<String> cells) {
        // One row with an empty cell too many may have an unquoted separator and an empty last column.
        boolean tooWide = cells.size() > typed.size() && cells.size() != header.rowWidth();
        if (cells.size() < names.size()) {
            return misfit(
                    "short",
                    line,
                    counts(cells),
                    "give every row all its cells, and quote a cell that holds a line break");
        }
        if (tooWide || filledWidth(cells) > names.size()) {
            String separator = Text.quote(header.separator());
            return misfit(
                    "long",
                    line,
                    counts(cells),
                    "put a cell that holds " + separator + " in double quotes, or name the extra column");
        }
        if (names.size() > 1
                && IntStream.range(0, names.size())
                        .allMatch(i -> TableHeader.name(cells.get(i)).equalsIgnoreCase(typed.get(i)))) {
            return misfit("header", line, "the row repeats the header", "remove it");
        }
        if (header.separator().equals("|") && cells.stream().allMatch(RULE.asMatchPredicate())) {
            return misfit("rule", line, "the row is the rule of a Markdown table", "save the table as CSV");
        }
        if (header.separator().equals("\t") && couldBeSeveralRows(cells)) {
            return misfit(
                    "quote",
                    line,
                    "a quote opens in this row, and either is part of the text or makes one cell of several rows",
                    "put that cell in double quotes and double each quote inside it (\"\"), or use JSON Lines");
        }
        return true;
    }

    /** Many TSV files quote nothing, so two stray quotes may enclose whole rows. Indented code is none. */
    private boolean couldBeSeveralRows(List<String> cells) {
        List<String> lines =
                String.join("\t", cells).lines().filter(line -> !line.isEmpty()).toList();
        return cells.size() > 1
                && lines.size() > 1
                && lines.stream()
                        .allMatch(line -> !line.startsWith("\t") && line.split("\t", -1).length == cells.size());
    }

    private String counts(List<String> cells) {
        return "the row has " + Text.count(cells.size(), "cell") + ", but the header on line " + header.line()
                + " names " + Text.count(names.size(), "column");
    }

    private boolean misfit(String kind, int line, String what, String fix) {
        origin.problems().addOnce(List.of(origin.name(), kind), origin.name(), line, what, fix);
        return false;
    }

    private ObjectNode row(List<String> cells) {
        ObjectNode row = Json.object();
        for (int i = 0; i < names.size(); i++) {
            if (!names.get(i).isEmpty()) {
                row.put(names.get(i), cells.get(i));
            }
        }
        return row;
    }
}
