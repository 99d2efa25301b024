package dev.study.core.internal.dataset;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.core.internal.tree.Origin;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The first pass over a dataset: which scenario each row belongs to. It keeps ids, never rows. */
final class Roster implements Rows.Visitor {
    static final int MOST_ROWS = 1_000_000;

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,30}(\\.\\d{1,30})?");

    /** A row. {@code position} counts the file's rows from 0. */
    record Entry(int position, int line, String repetition) {}

    /** A scenario, with a row for each repetition. */
    record Group(String id, @Nullable String cluster, List<Entry> rows) {}

    private final Dataset dataset;
    private final String idColumn;
    private final Map<String, Group> groups = new LinkedHashMap<>();

    /** The declared columns that the file lacks from its first row on. */
    private final Set<String> absent = new HashSet<>();

    private int rows;
    private boolean numbered;
    private boolean cut;
    private boolean sound = true;

    Roster(Dataset dataset) {
        this.dataset = dataset;
        this.idColumn = dataset.id().text("id");
    }

    @Override
    public void row(int line, ObjectNode row) {
        boolean repeated = dataset.repetition().present();
        if (!repeated && groups.size() == dataset.limit()) {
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
        Group group = groups.get(id);
        if (group == null && groups.size() == dataset.limit()) {
            cut = true;
            return;
        }
        String cluster = dataset.cluster()
                .text()
                .map(column -> cell(dataset.cluster(), column, line, row))
                .orElse(null);
        String repetition = dataset.repetition()
                .text()
                .map(column -> cell(dataset.repetition(), column, line, row))
                .orElse("");
        if (group == null) {
            group = new Group(id, cluster, new ArrayList<>(1));
            groups.put(id, group);
        } else if (!repeated) {
            problem(
                    "duplicate",
                    line,
                    "duplicate id " + Text.quote(id) + ", first used on line "
                            + group.rows().get(0).line(),
                    "give each row its own id, or name another id column or a repetition column under dataset");
        } else if (!Objects.equals(cluster, group.cluster())) {
            problem(
                    "clusters",
                    line,
                    "scenario " + Text.quote(id) + " has another cluster here than on line "
                            + group.rows().get(0).line(),
                    "give all repetitions of a scenario the same cluster");
        }
        group.rows().add(new Entry(position, line, repetition));
    }

    @Override
    public boolean done() {
        return overflowed() || (cut && !dataset.repetition().present());
    }

    private String id(int position, int line, ObjectNode row) {
        boolean has = !Fields.find(row, idColumn).isMissingNode();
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
        JsonNode value = Fields.find(row, column);
        String text = value.isValueNode() && !value.isNull() ? Json.text(value).strip() : "";
        if (!text.isEmpty()) {
            return text;
        }
        String role = declared.name();
        if (value.isMissingNode() && (rows == 1 || absent.contains(role))) {
            sound = false;
            if (absent.add(role)) {
                declared.problem(
                        dataset.origin().name() + " has no " + role + " column " + Text.quote(column),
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

    /** Puts each scenario's rows in the order of their repetitions, once the whole file is read. */
    void order() {
        if (!dataset.repetition().present() || !sound || groups.isEmpty()) {
            return;
        }
        boolean numeric = groups.values().stream()
                .flatMap(group -> group.rows().stream())
                .allMatch(row -> NUMBER.matcher(row.repetition()).matches());
        Comparator<Entry> order = numeric
                ? Comparator.comparing(row -> new BigDecimal(row.repetition()))
                : Comparator.comparing(Entry::repetition);
        Map<Integer, Long> sizes = groups.values().stream()
                .collect(
                        Collectors.groupingBy(group -> group.rows().size(), LinkedHashMap::new, Collectors.counting()));
        int usual =
                Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
        for (Group group : groups.values()) {
            List<Entry> entries = group.rows();
            entries.sort(order);
            String scenario = "scenario " + Text.quote(group.id());
            for (int i = 1; i < entries.size(); i++) {
                if (order.compare(entries.get(i - 1), entries.get(i)) == 0) {
                    problem(
                            "twice",
                            entries.get(i).line(),
                            scenario + " has a duplicate repetition "
                                    + Text.quote(entries.get(i).repetition()) + ", first on line "
                                    + entries.get(i - 1).line(),
                            "remove or renumber one of the two");
                }
            }
            if (entries.size() != usual) {
                problem(
                        "ragged",
                        entries.get(0).line(),
                        scenario + " has " + Text.count(entries.size(), "repetition") + ", where others have " + usual,
                        "give every scenario the same number of rows");
            }
        }
    }

    private void problem(String kind, int line, String what, String fix) {
        sound = false;
        Origin origin = dataset.origin();
        origin.problems().addOnce(List.of(origin.name(), kind), origin.name(), line, what, fix);
    }

    /** The scenarios, in the order of their first rows. */
    List<Group> groups() {
        return List.copyOf(groups.values());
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
