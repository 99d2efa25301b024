package dev.study.report.internal;

import dev.study.report.Classification;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One arm's confusion matrix as a page draws it: the right classes by the given ones, shaded by their share. */
record ConfusionLayout(String arm, List<String> given, List<Row> rows) {
    private static final int SHADES = 4;
    private static final int LONGEST_NAME = 24;

    /** {@code tone} is {@code right} or {@code wrong}, and {@code shade} is 0 only for a count of 0. */
    record Cell(String count, String tone, int shade) {}

    record Row(String expected, List<Cell> cells) {}

    static ConfusionLayout of(Classification arm) {
        List<String> classes =
                arm.byClass().stream().map(Classification.OfClass::name).toList();
        List<String> given = Stream.concat(
                        classes.stream(),
                        arm.confusion().values().stream()
                                .flatMap(row -> row.keySet().stream())
                                .sorted())
                .distinct()
                .toList();
        List<Row> rows = classes.stream()
                .map(expected -> row(expected, given, arm.confusion().getOrDefault(expected, Map.of())))
                .toList();
        return new ConfusionLayout(
                arm.arm(),
                given.stream().map(name -> Text.shorten(name, LONGEST_NAME)).toList(),
                rows);
    }

    private static Row row(String expected, List<String> given, Map<String, Long> counts) {
        long total =
                Math.max(1, counts.values().stream().mapToLong(Long::longValue).sum());
        return new Row(
                Text.shorten(expected, LONGEST_NAME),
                given.stream()
                        .map(name -> {
                            long count = counts.getOrDefault(name, 0L);
                            return new Cell(NumberText.count(count), name.equals(expected) ? "right" : "wrong", (int)
                                    Math.ceil((double) SHADES * count / total));
                        })
                        .toList());
    }
}
