package dev.study.cli.viewer;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scenarios in rows that can be filtered, paged and opened. Rows count from 1, and are read one at a time. */
abstract class Grid {
    static final int PAGE = 25;

    /** Stands for the whole score where a criterion is asked for. */
    static final String WHOLE_SCORE = "";

    /** {@code counts} are by state, such as {@code achieved}, and {@code values} are mean scores by criterion. */
    record Cell(Map<String, Integer> counts, Map<String, Double> values) {}

    /**
     * A row as one criterion shows it.
     *
     * @param tags the filters that it passes, each with the first repetition that shows why
     * @param differing the repetitions in which its columns differ
     */
    record View(Map<String, Integer> tags, List<Integer> differing, List<Cell> cells) {}

    /**
     * @param outputs the start of each column's last output
     * @param views by criterion
     * @param failures by cause, the first repetition that failed so
     */
    record Row(
            int ordinal,
            String id,
            String note,
            String input,
            List<String> outputs,
            Map<String, View> views,
            Map<String, Integer> failures) {}

    /** One page of the {@code total} rows that pass a filter. */
    record Rows(List<Row> rows, int page, int total) {}

    /**
     * What the page's script needs to draw it.
     *
     * @param kind {@code verdicts}, {@code progress} or {@code changes}
     * @param fields the dataset's columns
     */
    record Shape(
            String kind,
            List<String> columns,
            List<String> criteria,
            List<String> causes,
            List<String> fields,
            int repetitions,
            boolean stoppedEarly,
            int page) {}

    private @Nullable GridFilter lastFilter;
    private int[] passing = {};

    abstract int size();

    abstract boolean passes(int ordinal, GridFilter filter);

    abstract Row row(int ordinal);

    /** One repetition of a row in every column, with no text longer than {@code longest}. */
    abstract ScenarioDetail detail(int ordinal, int repetition, int longest);

    /** A page past the end gives the last. */
    final Rows rows(GridFilter filter, int page) {
        if (!filter.equals(lastFilter)) {
            passing = IntStream.rangeClosed(1, size())
                    .filter(ordinal -> passes(ordinal, filter))
                    .toArray();
            lastFilter = filter;
        }
        int shown = Math.max(1, Math.min(page, (passing.length + PAGE - 1) / PAGE));
        List<Row> rows = IntStream.of(passing)
                .skip((shown - 1L) * PAGE)
                .limit(PAGE)
                .mapToObj(this::row)
                .toList();
        return new Rows(rows, shown, passing.length);
    }
}
