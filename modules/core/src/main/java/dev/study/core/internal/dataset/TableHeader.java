package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.study.core.internal.document.StrictTextReader;
import dev.study.core.internal.document.UnreadableFileException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the header line of a table, and the separator of a CSV or TSV file.
 *
 * @param line 0 for a table with no header
 * @param spaced whether a space follows each separator, as in a table typed by hand
 * @param rowWidth the number of cells that most of the first rows have
 */
record TableHeader(long line, String separator, boolean spaced, int rowWidth) {
    /** The separator of a table with one column, whose cells may hold any of the others. */
    static final String NONE = "\0";

    private static final int ROWS_SEEN = 50;
    private static final int LINES_SEEN = 10_000;
    private static final int TITLE_LINES = 3;
    private static final int CHARACTERS_SEEN = 1 << 20;
    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t ]*");
    private static final Pattern SPACE = Pattern.compile("[\\h\\v\\uFEFF\\u200B]");

    /** One of the first rows, as it reads with one separator. {@code known} counts the expected fields in it. */
    private record Candidate(String separator, long line, int width, long filled, long known, boolean padded) {}

    /** A row of a sheet. */
    record Cells(long line, List<String> cells) {}

    /** How many lines stand above the table. */
    long skipped() {
        return Math.max(0, line - 1);
    }

    /** For a table with no header. Its separator is the first that gives most rows so many cells. */
    static TableHeader absent(DatasetFile source, String usual, int width) throws IOException {
        for (String separator : width == 1 ? List.of(NONE) : List.of(usual, ",", ";", "\t", "|")) {
            if (width == 1 || commonWidth(firstRows(source, separator, 0, Set.of())) == width) {
                return new TableHeader(0, separator, false, width);
            }
        }
        return new TableHeader(0, usual, false, width);
    }

    /** The line of a sheet's header. */
    static long lineAmong(Iterator<Cells> rows, Set<String> expected) {
        List<Candidate> first = new ArrayList<>();
        Set<String> wanted = lowerCase(expected);
        while (first.size() < ROWS_SEEN && rows.hasNext()) {
            candidate(NONE, rows.next(), wanted).ifPresent(first::add);
        }
        return choose(Map.of(NONE, first)).map(Candidate::line).orElse(1L);
    }

    private static Optional<Candidate> choose(Map<String, List<Candidate>> readings) {
        List<Candidate> all = readings.values().stream().flatMap(List::stream).toList();
        Optional<Candidate> named = all.stream()
                .filter(row -> row.known() > 0)
                .min(Comparator.comparingLong((Candidate row) -> -row.known())
                        .thenComparingLong(Candidate::line)
                        .thenComparingInt(row -> -row.width()));
        named.ifPresent(row -> refuseRival(row, all));
        named.ifPresent(row -> refuseTableAbove(row, requireNonNull(readings.get(row.separator()))));
        return named.or(() -> byShape(readings.values()));
    }

    static TableHeader find(DatasetFile source, String usual, Set<String> expected) throws IOException {
        Optional<String> declared = declared(source);
        List<String> separators = declared.map(List::of)
                .orElseGet(
                        () -> Stream.of(usual, ",", ";", "\t", "|").distinct().toList());
        Map<String, List<Candidate>> readings = new LinkedHashMap<>();
        for (String separator : separators) {
            readings.put(separator, firstRows(source, separator, declared.isPresent() ? 1 : 0, expected));
        }
        List<Candidate> tooWide = readings.values().stream()
                .flatMap(List::stream)
                .filter(row -> row.width() > DatasetFile.MOST_COLUMNS)
                .toList();
        Optional<Candidate> chosen = choose(readings);
        if (chosen.filter(row -> row.known() > 0).isEmpty() && !tooWide.isEmpty()) {
            throw DatasetFile.tooWide(tooWide.get(0).line());
        }
        if (chosen.isEmpty()) {
            return new TableHeader(declared.isPresent() ? 2 : 1, separators.get(0), false, 0);
        }
        Candidate header = chosen.get();
        if (header.width() == 1 && declared.isEmpty()) {
            return new TableHeader(header.line(), NONE, false, 1);
        }
        List<Candidate> rows = requireNonNull(readings.get(header.separator())).stream()
                .filter(row -> row.line() > header.line())
                .toList();
        return new TableHeader(
                header.line(), header.separator(), header.padded() && spaced(source, header), commonWidth(rows));
    }

    /** Whether every unquoted cell after a separator starts with a space, in the header and the first rows alike. */
    private static boolean spaced(DatasetFile source, Candidate header) throws IOException {
        var tight = new AtomicBoolean();
        FieldModifier watch = new FieldModifier() {
            @Override
            public String modify(long line, int index, boolean quoted, String cell) {
                tight.compareAndSet(false, index > 0 && !quoted && !cell.isEmpty() && !cell.startsWith(" "));
                return cell;
            }
        };
        try (StrictTextReader text = source.open()) {
            for (CsvRecord row : CsvRowReader.records(text, header.separator(), '"', header.line() - 1, watch)) {
                text.endRow();
                if (tight.get() || row.getStartingLineNumber() > header.line() + ROWS_SEEN) {
                    break;
                }
            }
            return !tight.get();
        } catch (CsvParseException | UncheckedIOException | UnreadableFileException e) {
            return false;
        }
    }

    /** A column's name without the padding and invisible marks that spreadsheets leave around it. */
    static String name(String cell) {
        return SPACE.matcher(cell).replaceAll(" ").strip();
    }

    /** Excel's own way to name the separator: a first line such as {@code sep=;}. */
    private static Optional<String> declared(DatasetFile source) throws IOException {
        try (var lines = new BufferedReader(source.open())) {
            Matcher found = DECLARED.matcher(requireNonNullElse(lines.readLine(), ""));
            return found.matches() ? Optional.of(found.group(1)) : Optional.empty();
        }
    }

    private static List<Candidate> firstRows(DatasetFile source, String separator, long skipped, Set<String> expected)
            throws IOException {
        Set<String> wanted = lowerCase(expected);
        List<Candidate> rows = new ArrayList<>();
        long characters = 0;
        try (StrictTextReader text = source.open()) {
            for (CsvRecord row : CsvRowReader.records(text, separator, '"', skipped, null)) {
                candidate(separator, new Cells(row.getStartingLineNumber(), row.getFields()), wanted)
                        .ifPresent(rows::add);
                characters += row.getFields().stream().mapToLong(String::length).sum();
                if (rows.size() == ROWS_SEEN
                        || characters > CHARACTERS_SEEN
                        || row.getStartingLineNumber() > LINES_SEEN) {
                    break;
                }
            }
        } catch (CsvParseException | UncheckedIOException | UnreadableFileException e) {
            // The wrong separator can cause this. A real fault is met again, and reported, when the rows are read.
            // A title's stray quote is no fault, so the header is looked for below it too.
            if ((e + " " + e.getCause()).contains("limit of " + DatasetFile.MOST_COLUMNS + " fields")) {
                long line =
                        rows.isEmpty() ? skipped + 1 : rows.get(rows.size() - 1).line() + 1;
                rows.add(new Candidate(separator, line, Integer.MAX_VALUE, 0, 0, false));
                return rows;
            }
            boolean quoting = e instanceof CsvParseException && !(e.getCause() instanceof UnreadableFileException);
            if (quoting && skipped < TITLE_LINES && rows.stream().noneMatch(row -> row.known() > 0)) {
                List<Candidate> below = firstRows(source, separator, skipped + 1, expected);
                return below.stream().anyMatch(row -> row.known() > 0) ? below : rows;
            }
        }
        return rows;
    }

    private static Set<String> lowerCase(Set<String> fields) {
        return fields.stream()
                .map(field -> field.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** None for a blank row. */
    private static Optional<Candidate> candidate(String separator, Cells row, Set<String> wanted) {
        List<String> cells = row.cells();
        long filled = cells.stream().filter(cell -> !cell.isBlank()).count();
        long known = cells.stream()
                .filter(cell -> cell.length() < 1000)
                .map(cell -> name(cell).toLowerCase(Locale.ROOT))
                .filter(wanted::contains)
                .distinct()
                .count();
        boolean padded = cells.stream().skip(1).anyMatch(cell -> cell.startsWith(" "));
        return filled == 0
                ? Optional.empty()
                : Optional.of(new Candidate(separator, row.line(), cells.size(), filled, known, padded));
    }

    /** One known name is thin proof: it may be a title, or a cell that happens to hold that word. */
    private static void refuseRival(Candidate header, List<Candidate> all) {
        for (Candidate other : all) {
            boolean fullRowAbove = other.line() == header.line() - 1
                    && other.separator().equals(header.separator())
                    && header.filled() > 1
                    && other.filled() == header.filled();
            boolean widerBelow = other.line() > header.line()
                    && other.line() <= header.line() + 2
                    && header.width() == 1
                    && other.filled() > 1
                    && other.known() > 0;
            if (header.known() == 1 && (fullRowAbove || widerBelow)) {
                throw eitherOf(header, other);
            }
        }
    }

    /** Rows that fill the header's columns right down to it may be data, which must not be dropped as a title. */
    private static void refuseTableAbove(Candidate header, List<Candidate> rows) {
        int at = rows.indexOf(header);
        int first = at;
        while (first > 0
                && rows.get(first - 1).filled() == header.filled()
                && rows.get(first - 1).line() == rows.get(first).line() - 1) {
            first--;
        }
        boolean table = header.width() == 1
                ? at - first >= TITLE_LINES
                : header.filled() > 1 && at - first > 1 && rows.get(first).known() > 0;
        if (table) {
            throw eitherOf(rows.get(first), header);
        }
    }

    private static UnreadableFileException eitherOf(Candidate one, Candidate other) {
        return new UnreadableFileException(
                Math.min(one.line(), other.line()),
                "either this line or line " + Math.max(one.line(), other.line()) + " could be the header",
                "remove what stands above the header, and check the names of the fields");
    }

    /** With no known name to go by, the header is the first row that is as wide as most. */
    private static Optional<Candidate> byShape(Collection<List<Candidate>> readings) {
        for (List<Candidate> rows : readings) {
            int width = commonWidth(rows);
            Optional<Candidate> first =
                    rows.stream().filter(row -> row.filled() > 1).findFirst();
            if (width > 1 && first.isPresent()) {
                return first;
            }
        }
        return readings.stream().flatMap(rows -> rows.stream().limit(1)).max(Comparator.comparingInt(Candidate::width));
    }

    private static int commonWidth(List<Candidate> rows) {
        Map<Integer, Long> counts =
                rows.stream().collect(Collectors.groupingBy(Candidate::width, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }
}
