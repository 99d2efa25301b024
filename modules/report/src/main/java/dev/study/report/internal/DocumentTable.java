package dev.study.report.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** A table in a report, with cells of plain text that each format escapes in its own way. */
record DocumentTable(List<Column> columns, List<List<String>> rows) {
    static final DocumentTable NONE = new DocumentTable(List.of(), List.of());

    record Column(String heading, boolean numeric) {}

    static <T> Builder<T> of(List<T> items) {
        return new Builder<>(items);
    }

    /** Builds a table column by column, with a row for each item. */
    static final class Builder<T> {
        private final List<T> items;
        private final List<Column> columns = new ArrayList<>();
        private final List<Function<T, String>> cells = new ArrayList<>();

        private Builder(List<T> items) {
            this.items = items;
        }

        Builder<T> text(String heading, Function<T, String> cell) {
            return add(new Column(heading, false), cell);
        }

        /** A column that is left out unless some item is worth it. */
        Builder<T> textIf(Predicate<T> worth, String heading, Function<T, String> cell) {
            return items.stream().anyMatch(worth) ? text(heading, cell) : this;
        }

        Builder<T> figure(String heading, Function<T, String> cell) {
            return add(new Column(heading, true), cell);
        }

        Builder<T> figureIf(Predicate<T> worth, String heading, Function<T, String> cell) {
            return items.stream().anyMatch(worth) ? figure(heading, cell) : this;
        }

        Builder<T> count(String heading, ToLongFunction<T> count) {
            return figure(heading, item -> NumberText.count(count.applyAsLong(item)));
        }

        /** A column that is left out when it would hold only zeros. */
        Builder<T> countIfAny(String heading, ToLongFunction<T> count) {
            return items.stream().anyMatch(item -> count.applyAsLong(item) > 0) ? count(heading, count) : this;
        }

        private Builder<T> add(Column column, Function<T, String> cell) {
            columns.add(column);
            cells.add(cell);
            return this;
        }

        DocumentTable build() {
            return new DocumentTable(
                    List.copyOf(columns),
                    items.stream()
                            .map(item ->
                                    cells.stream().map(cell -> cell.apply(item)).toList())
                            .toList());
        }
    }
}
