package dev.study.core.internal.dataset;

import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The parsed {@code dataset} key of a declaration.
 *
 * @param id names a column, if present, as do {@code repetition} and {@code cluster}
 * @param limit how many scenarios are taken from the top
 */
record DatasetSettings(DatasetRows rows, Node id, Node repetition, Node cluster, long limit) {
    static Optional<DatasetSettings> parse(Node declared, Extensions extensions, Map<String, String> environment) {
        long limit = declared.get("limit").count(1, Long.MAX_VALUE, Long.MAX_VALUE);
        return HarborDataset.of(declared)
                .map(tasks -> DatasetRows.ofTasks(declared, tasks, extensions))
                .orElseGet(() -> DatasetRows.parse(
                        declared, List.of("id", "repetition", "cluster", "limit"), extensions, environment))
                .map(rows -> new DatasetSettings(
                        rows, declared.get("id"), declared.get("repetition"), declared.get("cluster"), limit));
    }

    /** The columns that it reads itself. */
    List<String> columns() {
        return Stream.of(Optional.of(id.text("id")), repetition.text(), cluster.text())
                .flatMap(Optional::stream)
                .toList();
    }
}
