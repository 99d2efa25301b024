package dev.study.core.internal.dataset;

import static java.util.Objects.requireNonNull;

import dev.study.core.Schedule;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds which scenario each row of a dataset belongs to, in the first pass over the file. It keeps ids, never rows. */
final class DatasetRowIndex implements DatasetFileReader.Visitor {
    private static final int MOST_ROWS = Schedule.MAX_TRIALS;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,30}(\\.\\d{1,30})?");

    /** A row. {@code scenario} counts from 0, in the order of the scenarios' first rows, and {@code position} counts the dataset's rows from 0. */
    record Entry(
            int scenario,
            String id,
            @Nullable String cluster,
            String repetition,
            String file,
            int line,
            int position) {}

    private final DatasetSettings dataset;
    private final String idColumn;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Entry> firstRows = new HashMap<>();

    /** One copy of each cluster's and repetition's name, which many rows share. */
    private final Map<String, String> names = new HashMap<>();

    /** The declared columns that the file lacks from its first row on. */
    private final Set<String> absent = new HashSet<>();

    private String file = "";
    private int rows;
    private int scenarios;
    private boolean numbered;
    private boolean cut;
    private boolean sound = true;

    DatasetRowIndex(DatasetSettings dataset) {
        this.dataset = dataset;
        this.idColumn = dataset.id().text("id");
    }

    @Override
    public void file(DocumentOrigin origin) {
        file = origin.name();
    }

    /** Where an earlier row is, as a message about the current file says it. */
    private String place(Entry earlier) {
        return "line " + earlier.line() + (earlier.file().equals(file) ? "" : " of " + earlier.file());
    }

    @Override
    public void row(int line, ObjectNode row) {
        boolean repeated = dataset.repetition().present();
        if (!repeated && scenarios == dataset.limit()) {
            cut = true;
            return;
        }
        int position = rows++;
        if (overflowed()) {
            problem(
                    "rows",
                    line,
                    "the dataset has more than 1,000,000 rows, and a study at most 1,000,000 trials",
                    "take the first rows with dataset: {file: ..., limit: N}, or split the file");
            return;
        }
        String id = id(position, line, row);
        Entry first = firstRows.get(id);
        if (first == null && scenarios == dataset.limit()) {
            cut = true;
            return;
        }
        String cluster = dataset.cluster()
                .text()
                .map(column -> shared(cell(dataset.cluster(), column, line, row)))
                .orElse(null);
        String repetition = dataset.repetition()
                .text()
                .map(column -> shared(cell(dataset.repetition(), column, line, row)))
                .orElse("");
        if (first == null) {
            var entry = new Entry(scenarios++, id, cluster, repetition, file, line, position);
            firstRows.put(id, entry);
            entries.add(entry);
            return;
        }
        if (!repeated) {
            problem(
                    "duplicate",
                    line,
                    "duplicate id " + Text.quote(id) + ", first used on " + place(first),
                    "give each row its own id, or name another id column or a repetition column under dataset");
        } else if (!Objects.equals(cluster, first.cluster())) {
            problem(
                    "clusters",
                    line,
                    "scenario " + Text.quote(id) + " has another cluster here than on " + place(first),
                    "give all repetitions of a scenario the same cluster");
        }
        entries.add(new Entry(first.scenario(), first.id(), first.cluster(), repetition, file, line, position));
    }

    private String shared(String name) {
        return names.computeIfAbsent(name, Function.identity());
    }

    @Override
    public boolean done() {
        return overflowed() || (cut && !dataset.repetition().present());
    }

    private String id(int position, int line, ObjectNode row) {
        boolean has = !RowFields.find(row, idColumn).isMissingNode();
        if (position == 0) {
            numbered = !has && !dataset.id().present() && !dataset.repetition().present();
        }
        if (numbered && has) {
            problem(
                    "some ids",
                    line,
                    "this row has an id, but the first row has none",
                    "give an id to every row, or to none");
        }
        String id = numbered ? "" : cell(dataset.id(), idColumn, line, row);
        // A row whose id is at fault is still checked, under a name that is not mistaken for a duplicate.
        return id.isEmpty() ? (numbered ? "" : "row ") + (position + 1) : id;
    }

    /** The text in one of the columns that the declaration names, or "" after noting what is wrong. */
    private String cell(Node declared, String column, int line, ObjectNode row) {
        JsonNode value = RowFields.find(row, column);
        String text = value.isValueNode() && !value.isNull() ? Json.text(value).strip() : "";
        if (!text.isEmpty()) {
            return text;
        }
        String role = declared.name();
        if (value.isMissingNode() && (rows == 1 || absent.contains(role))) {
            sound = false;
            if (absent.add(role)) {
                declared.problem(
                        file + " has no " + role + " column " + Text.quote(column),
                        declared.present()
                                ? Node.suggest(column, row.propertyNames())
                                : "add id: with the column that a scenario's repetitions share");
            }
        } else {
            String fault = value.isContainer()
                    ? " is not text or a number"
                    : value.isMissingNode() ? " is missing" : " is blank";
            problem(
                    role + fault,
                    line,
                    "the row's " + role + " " + (role.equals(column) ? "field" : Text.quote(column)) + fault,
                    "fill it in, or remove the row");
        }
        return "";
    }

    /**
     * Ends the pass, and gives the rows scenario by scenario, in the order of their repetitions.
     *
     * @param whole whether every row could be read, without which the repetitions cannot be counted
     */
    List<Entry> finish(boolean whole) {
        firstRows.clear();
        names.clear();
        if (dataset.repetition().present() && whole && sound && !entries.isEmpty()) {
            Comparator<Entry> order = repetitionOrder();
            entries.sort(Comparator.comparingInt(Entry::scenario).thenComparing(order));
            checkRepetitions(order);
        }
        return entries;
    }

    private Comparator<Entry> repetitionOrder() {
        Map<String, BigDecimal> numbers = new HashMap<>();
        for (Entry entry : entries) {
            if (!NUMBER.matcher(entry.repetition()).matches()) {
                return Comparator.comparing(Entry::repetition);
            }
            numbers.computeIfAbsent(entry.repetition(), BigDecimal::new);
        }
        return Comparator.comparing(entry -> requireNonNull(numbers.get(entry.repetition())));
    }

    private void checkRepetitions(Comparator<Entry> order) {
        int[] sizes = new int[scenarios];
        entries.forEach(entry -> sizes[entry.scenario()]++);
        Map<Integer, Long> counts = IntStream.of(sizes)
                .boxed()
                .collect(Collectors.groupingBy(Function.identity(), LinkedHashMap::new, Collectors.counting()));
        int usual =
                Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
        Entry before = null;
        for (Entry entry : entries) {
            file = entry.file();
            if (before == null || before.scenario() != entry.scenario()) {
                if (sizes[entry.scenario()] != usual) {
                    problem(
                            "ragged",
                            entry.line(),
                            "scenario " + Text.quote(entry.id()) + " has "
                                    + Text.count(sizes[entry.scenario()], "repetition") + ", where others have "
                                    + usual,
                            "give every scenario the same number of rows");
                }
            } else if (order.compare(before, entry) == 0) {
                problem(
                        "twice",
                        entry.line(),
                        "scenario " + Text.quote(entry.id()) + " has a duplicate repetition "
                                + Text.quote(entry.repetition()) + ", first on " + place(before),
                        "remove or renumber one of the two");
            }
            before = entry;
        }
    }

    private void problem(String kind, int line, String what, String fix) {
        sound = false;
        dataset.rows().origin().problems().addOnce(List.of(file, kind), file, line, what, fix);
    }

    int scenarios() {
        return scenarios;
    }

    /** Whether the declared limit leaves scenarios out. */
    boolean cut() {
        return cut;
    }

    boolean overflowed() {
        return rows > MOST_ROWS;
    }

    /** Whether every row has its place. */
    boolean sound() {
        return sound;
    }
}
