package dev.study.core.internal.dataset;

import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A dataset's {@code choices}, which gives each row its lettered options and the letter of the right one.
 *
 * @param from one field that holds a list, or a column for each option
 * @param base the index of the first option, or -1 when a key is no index
 * @param as {@code letter} or {@code text}, or empty when a key may be either
 */
record MultipleChoice(List<String> from, String key, int base, String as, boolean shuffle) {
    static final String OPTIONS = "options";
    static final String LETTER = "letter";

    private static final int MOST = 26;
    private static final Pattern LETTERED = Pattern.compile("\\(?([A-Za-z])[.)]?");
    private static final Pattern INDEX = Pattern.compile("(\\d{1,9})(\\.0+)?");

    static MultipleChoice parse(Node declared) {
        declared.only("from", "key", "base", "as", "shuffle");
        Node from = declared.required("from", "choices, or a list of columns");
        return new MultipleChoice(
                from.json().isArray() ? from.texts() : from.text().stream().toList(),
                declared.required("key", "answer").text(""),
                (int) declared.get("base").count(0, 1, -1),
                declared.has("as") ? declared.get("as").choice(LETTER, List.of(LETTER, "text")) : "",
                declared.get("shuffle").flag(false));
    }

    List<String> columns() {
        return Stream.concat(from.stream(), Stream.of(key)).toList();
    }

    /** Adds the two fields, or throws {@link UnreadableFileException}. */
    void addTo(ObjectNode row, int line) {
        List<String> options = options(row, line);
        int right = from.size() > 1 && from.contains(key) ? from.indexOf(key) : position(row, options, line);
        if (right < 0 || right >= options.size()) {
            throw new UnreadableFileException(
                    line,
                    "the key " + Text.quote(Json.text(field(row, key, line))) + " is none of the row's "
                            + Text.count(options.size(), "option"),
                    "mend the row; if the key is an index, say under choices where it starts, with base: 0 or base: 1");
        }
        List<Integer> order =
                IntStream.range(0, options.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
        if (shuffle) {
            // Seeded by the row, so that every arm and every run sees the same order.
            Collections.shuffle(order, new Random(HexFormat.fromHexDigitsToLong(Json.digest(row), 0, 16)));
        }
        row.put(
                OPTIONS,
                IntStream.range(0, order.size())
                        .mapToObj(i -> letter(i) + ". " + options.get(order.get(i)))
                        .collect(Collectors.joining("\n")));
        row.put(LETTER, letter(order.indexOf(right)));
    }

    private static String letter(int position) {
        return Character.toString('A' + position);
    }

    private List<String> options(ObjectNode row, int line) {
        Stream<JsonNode> values = from.stream().map(column -> field(row, column, line));
        if (from.size() == 1) {
            JsonNode list = field(row, from.get(0), line);
            values = (list.isString() ? Json.parseOrMissing(list.stringValue()) : list).valueStream();
        }
        List<JsonNode> all = values.toList();
        List<String> options = all.stream()
                .map(value -> value.isNull() ? "" : Json.text(value))
                .toList();
        int count = TableColumns.filledWidth(options);
        if (count < 2 || count > MOST || all.stream().anyMatch(JsonNode::isContainer)) {
            throw new UnreadableFileException(
                    line,
                    "the row does not have 2 to 26 options, each a text, in " + Text.quote(String.join(", ", from)),
                    "under choices, let from name a JSON list of texts, or a column for each option");
        }
        return options.subList(0, count);
    }

    /** From 0, and out of range when the key is none of the options. */
    private int position(ObjectNode row, List<String> options, int line) {
        JsonNode value = field(row, key, line);
        String typed = Json.text(value).strip();
        Matcher index = INDEX.matcher(typed);
        if (base >= 0 && index.matches()) {
            return Integer.parseInt(index.group(1)) - base;
        }
        Matcher lettered = LETTERED.matcher(typed);
        int byLetter = lettered.matches() && !as.equals("text")
                ? Character.toUpperCase(lettered.group(1).charAt(0)) - 'A'
                : MOST;
        // A number with no base is more likely an index than the text of an option.
        if (base >= 0 || as.equals(LETTER) || (!value.isString() && as.isEmpty())) {
            return byLetter;
        }
        int[] readings = IntStream.range(0, options.size())
                .filter(i -> i == byLetter || options.get(i).strip().equals(typed))
                .toArray();
        if (readings.length > 1) {
            throw new UnreadableFileException(
                    line,
                    "the key " + Text.quote(typed) + " could mean option " + letter(readings[0]) + " or "
                            + letter(readings[1]),
                    "mend the row, or add as: letter or as: text under choices");
        }
        return readings.length == 0 ? -1 : readings[0];
    }

    private static JsonNode field(ObjectNode row, String name, int line) {
        JsonNode value = RowFields.find(row, name);
        if (value.isMissingNode()) {
            throw new UnreadableFileException(
                    line,
                    "the row has no field " + Text.quote(name) + ", which choices names",
                    Node.suggest(name, row.propertyNames()));
        }
        return value;
    }
}
