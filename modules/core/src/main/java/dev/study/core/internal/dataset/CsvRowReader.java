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
import dev.study.core.internal.document.StrictTextReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV or TSV file. A row that does not fit the header is refused, never padded or cut. */
final class CsvRowReader {
    /** In place of the quote character, for a file that has none. Unicode keeps it out of text. */
    private static final char NO_QUOTE = (char) 0xFFFF;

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
    private final TableColumns columns;

    private CsvRowReader(TableHeader header, DocumentOrigin origin, List<String> cells) {
        this.header = header;
        this.origin = origin;
        this.columns = TableColumns.of(cells, header.line());
    }

    static boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        String usual = DatasetFile.ending(file.name()).equals("csv") ? "," : "\t";
        List<String> declared = file.columns();
        TableHeader header = declared.isEmpty()
                ? TableHeader.find(file, usual, file.expected())
                : TableHeader.absent(file, usual, declared.size());
        boolean tabs = (header.separator().equals(TableHeader.NONE) ? usual : header.separator()).equals("\t");
        char quote = tabs && quotesAreText(file, header) ? NO_QUOTE : '"';
        try (StrictTextReader text = file.open()) {
            CsvRowReader table = declared.isEmpty() ? null : new CsvRowReader(header, file.origin(), declared);
            int misfits = 0;
            for (CsvRecord row :
                    records(text, header.separator(), quote, header.skipped(), header.spaced() ? UNSPACE : null)) {
                List<String> cells = row.getFields();
                if (TableColumns.filledWidth(cells) == 0) {
                    continue;
                }
                text.endRow();
                int line = (int) row.getStartingLineNumber();
                if (table == null) {
                    table = new CsvRowReader(header, file.origin(), cells);
                } else if (table.fits(line, cells)) {
                    visitor.row(line, table.columns.row(cells::get));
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

    /** A TSV file quotes as CSV does, or not at all. Text after a closing quote shows that it does not. */
    private static boolean quotesAreText(DatasetFile file, TableHeader header) throws IOException {
        try (StrictTextReader text = file.open()) {
            records(text, header.separator(), '"', header.skipped(), header.spaced() ? UNSPACE : null)
                    .forEach(row -> text.endRow());
            return false;
        } catch (CsvParseException | UncheckedIOException | UnreadableFileException e) {
            // Any other fault is met again when the rows are read.
            return (e + " " + e.getCause()).contains("after closing quote");
        }
    }

    /** With {@code spacing}, spaces may stand around a quoted cell, and every cell passes through it. */
    static Iterable<CsvRecord> records(
            Reader text, String separator, char quote, long skippedLines, @Nullable FieldModifier spacing) {
        // The text itself refuses a row past the limit, before these do.
        int room = 2 * DocumentReader.MAX_BYTES;
        CsvReader<CsvRecord> reader = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quote)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .skipEmptyLines(false)
                .trimWhitespacesAroundQuotes(spacing != null)
                .allowUnclosedQuote(false)
                .maxBufferSize(room)
                .build(
                        CsvRecordHandler.of(limits -> limits.maxRecordSize(room)
                                .maxFieldSize(room)
                                .maxFields(DatasetFile.MOST_COLUMNS)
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
                : DatasetFile.tooWide(line);
    }

    private boolean fits(int line, List<String> cells) {
        List<String> names = columns.names();
        // One row with an empty cell too many may have an unquoted separator and an empty last column.
        boolean tooWide = cells.size() > columns.typed().size() && cells.size() != header.rowWidth();
        if (cells.size() < names.size()) {
            return misfit(
                    "short",
                    line,
                    counts(cells),
                    "give every row all its cells, and quote a cell that holds a line break");
        }
        if (tooWide || TableColumns.filledWidth(cells) > names.size()) {
            String separator = Text.quote(header.separator());
            return misfit(
                    "long",
                    line,
                    counts(cells),
                    "put a cell that holds " + separator + " in double quotes, or name the extra column");
        }
        if (columns.repeatedBy(cells)) {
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
        return "the row has " + Text.count(cells.size(), "cell") + ", but "
                + (header.line() == 0 ? "columns" : "the header on line " + header.line()) + " names "
                + Text.count(columns.names().size(), "column");
    }

    private boolean misfit(String kind, int line, String what, String fix) {
        origin.problems().addOnce(List.of(origin.name(), kind), origin.name(), line, what, fix);
        return false;
    }
}
