package dev.study.core.internal.dataset;

import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The columns of a text table or a sheet.
 *
 * @param typed the header's cells
 * @param names up to the last column that has a name. One without, such as a data frame's index, is empty here
 */
record TableColumns(List<String> typed, List<String> names) {
    /** Lower case makes the stored rows the same however the header was typed, unless it would join two columns. */
    static TableColumns of(List<String> cells, long line) {
        List<String> typed = cells.stream().map(TableHeader::name).toList();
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
        return new TableColumns(
                typed,
                typed.subList(0, filledWidth(typed)).stream()
                        .map(name -> spellings.getOrDefault(lower(name), 0) == 1 ? lower(name) : name)
                        .toList());
    }

    private static String lower(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equalsIgnoreCase(name) ? lower : name;
    }

    /** How many cells there are, up to the last that is not blank. */
    static int filledWidth(List<String> cells) {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    boolean repeatedBy(List<String> cells) {
        return names.size() > 1
                && cells.size() >= names.size()
                && IntStream.range(0, names.size())
                        .allMatch(i -> TableHeader.name(cells.get(i)).equalsIgnoreCase(typed.get(i)));
    }

    ObjectNode row(IntFunction<@Nullable String> cell) {
        ObjectNode row = Json.object();
        for (int i = 0; i < names.size(); i++) {
            if (!names.get(i).isEmpty()) {
                row.put(names.get(i), cell.apply(i));
            }
        }
        return row;
    }
}
