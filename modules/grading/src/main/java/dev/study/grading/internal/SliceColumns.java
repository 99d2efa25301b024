package dev.study.grading.internal;

import dev.study.core.internal.dataset.RowFields;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** The columns that a report is broken down by. Some row must have each of them. */
public final class SliceColumns {
    private static final int MOST_SUGGESTED = 1_000;

    private final List<String> names;
    private final Set<String> unseen;
    private final Set<String> others = new LinkedHashSet<>();

    public SliceColumns(List<String> names) {
        this.names = names.stream().map(String::strip).distinct().toList();
        this.unseen = new LinkedHashSet<>(this.names);
    }

    public List<String> names() {
        return names;
    }

    public void see(JsonNode row) {
        unseen.removeIf(name -> !RowFields.find(row, name).isMissingNode());
        if (!unseen.isEmpty() && others.size() < MOST_SUGGESTED) {
            others.addAll(row.propertyNames());
        }
    }

    /** Gives the mistake and its fix, for each column that no row had. */
    public void forEachMissing(BiConsumer<String, String> problem) {
        unseen.forEach(name -> problem.accept("no row has the column " + Text.quote(name), Node.suggest(name, others)));
    }
}
