package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Reads a sheet of an Excel workbook as a table. Cells are text, as they would be in a CSV file. */
final class WorkbookRowReader {
    /** Excel shows 15 digits, and stores 1.1 as 1.1000000000000001. */
    private static final MathContext SHOWN = new MathContext(15);

    private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].");
    private static final Pattern DATE_PART = Pattern.compile("(?i)[ymdhs]");
    private static final Pattern ELAPSED = Pattern.compile("(?i)\\[[hms]+]");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern ERROR = Pattern.compile("#(N/A|NAME\\?|[A-Z/0]+!)");

    private WorkbookRowReader() {}

    static boolean read(DatasetFile file, DatasetFileReader.Visitor visitor) {
        try {
            WorkbookLimits.check(file.path());
            try (var book = new ReadableWorkbook(file.path().toFile(), new ReadingOptions(true, false))) {
                visit(sheet(book, file.options().get("sheet")), file, visitor);
                return true;
            }
        } catch (UnreadableFileException | StudyException known) {
            throw known;
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(
                    1,
                    "the workbook is damaged, has a password or is no .xlsx file: " + Text.line(Text.reason(e)),
                    "save it again as .xlsx with no password, or as CSV UTF-8");
        } catch (OutOfMemoryError e) {
            throw new UnreadableFileException(1, "the workbook does not fit in memory", "save the sheet as CSV UTF-8");
        }
    }

    private static Sheet sheet(ReadableWorkbook book, Node declared) {
        Optional<String> name = declared.text().map(String::strip);
        return book.getSheets()
                .filter(sheet -> name.map(sheet.getName().strip()::equalsIgnoreCase)
                        .orElse(sheet.getVisibility() == SheetVisibility.VISIBLE))
                .findFirst()
                .orElseThrow(() -> new UnreadableFileException(
                        1,
                        "the workbook has no sheet " + name.map(Text::quote).orElse("that is shown"),
                        Node.suggest(
                                name.orElse(""),
                                book.getSheets().map(Sheet::getName).toList())));
    }

    private static void visit(Sheet sheet, DatasetFile file, DatasetFileReader.Visitor visitor) throws IOException {
        long header = file.columns().isEmpty() ? header(sheet, file) : -1;
        TableColumns columns = TableColumns.of(file.columns(), 1);
        try (Stream<Row> stream = sheet.openStream()) {
            for (Iterator<Row> rows = stream.iterator(); rows.hasNext() && !visitor.done(); ) {
                Row row = rows.next();
                int line = row.getRowNum();
                List<String> cells = cells(row);
                if (line < header || cells.isEmpty()) {
                    continue;
                }
                if (line == header) {
                    columns = TableColumns.of(cells, line);
                } else if (columns.repeatedBy(cells)) {
                    throw new UnreadableFileException(line, "the row repeats the header", "remove it");
                } else {
                    // A sheet's cells cannot slip into another column, so one with no header above it is only a note.
                    visitor.row(line, columns.row(i -> i < cells.size() ? textIn(row, i, cells) : blankIn(row, i)));
                }
            }
        }
    }

    private static @Nullable String textIn(Row row, int column, List<String> cells) {
        return cells.get(column).isEmpty() ? blankIn(row, column) : cells.get(column);
    }

    /** An error, or a formula that was never worked out, has no value. A template that names it is refused. */
    private static @Nullable String blankIn(Row row, int column) {
        Cell cell = column < row.getCellCount() ? row.getCell(column) : null;
        return cell != null && hasNoValue(cell) ? null : "";
    }

    private static boolean hasNoValue(Cell cell) {
        return cell.getType() == CellType.ERROR
                || (cell.getType() == CellType.FORMULA
                        && (cell.getValue() == null
                                || ERROR.matcher(cell.getText()).matches()));
    }

    private static long header(Sheet sheet, DatasetFile file) throws IOException {
        try (Stream<Row> rows = sheet.openStream()) {
            return TableHeader.lineAmong(
                    rows.map(row -> new TableHeader.Cells(row.getRowNum(), cells(row)))
                            .iterator(),
                    file.expected());
        }
    }

    /** Up to the last that is not blank. */
    private static List<String> cells(Row row) {
        if (row.getCellCount() > DatasetFile.MOST_COLUMNS) {
            throw DatasetFile.tooWide(row.getRowNum());
        }
        List<String> cells = new ArrayList<>();
        long size = 0;
        for (Cell cell : row) {
            String text = cell == null || hasNoValue(cell) ? "" : text(cell);
            size += text.length();
            if (size > DocumentReader.MAX_BYTES) {
                throw DatasetFile.rowTooLarge(row.getRowNum());
            }
            cells.add(text);
        }
        return cells.subList(0, TableColumns.filledWidth(cells));
    }

    private static String text(Cell cell) {
        if (cell.getValue() instanceof BigDecimal number) {
            return isDate(cell) && number.signum() >= 0
                    ? date(cell, number)
                    : BigDecimal.valueOf(number.doubleValue())
                            .round(SHOWN)
                            .stripTrailingZeros()
                            .toPlainString();
        }
        // The format writes a control character, such as a carriage return, as _x000D_.
        return ESCAPE.matcher(cell.getText())
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    /** A date is a number with a date's format. The built-in formats have only an id, which ECMA-376 lists. */
    private static boolean isDate(Cell cell) {
        int id = requireNonNullElse(cell.getDataFormatId(), 0);
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        if (format.isEmpty()) {
            return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || id == 45 || id == 47;
        }
        return !ELAPSED.matcher(format).find()
                && DATE_PART
                        .matcher(FORMAT_LITERAL.matcher(format).replaceAll(""))
                        .find();
    }

    private static String date(Cell cell, BigDecimal days) {
        LocalDateTime time = cell.asDate().plusNanos(500_000_000).truncatedTo(ChronoUnit.SECONDS);
        if (days.compareTo(BigDecimal.ONE) < 0) {
            return time.format(DateTimeFormatter.ISO_LOCAL_TIME);
        }
        return time.format(
                time.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? DateTimeFormatter.ISO_LOCAL_DATE
                        : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    }
}
