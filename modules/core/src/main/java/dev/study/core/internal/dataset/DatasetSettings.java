package dev.study.core.internal.dataset;

import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The parsed {@code dataset} key of a declaration.
 *
 * @param origin that of the dataset's own file
 * @param id names a column, if present, as do {@code repetition} and {@code cluster}
 * @param limit how many scenarios are taken from the top
 * @param plugin empty when Study itself reads the file
 */
record DatasetSettings(
        Path file,
        DocumentOrigin origin,
        Node id,
        Node repetition,
        Node cluster,
        long limit,
        Optional<PluginDataset> plugin) {
    static Optional<DatasetSettings> parse(Node declared, Extensions extensions) {
        Optional<PluginDataset> plugin = PluginDataset.find(extensions, declared);
        Node file = declared;
        if (declared.json().isObject()) {
            List<String> keys = new ArrayList<>(List.of("file", "id", "repetition", "cluster", "limit"));
            plugin.ifPresent(found -> keys.addAll(Extensions.options(found.reader())));
            file = declared.only(keys).required("file", "questions.csv");
        }
        long limit = declared.get("limit").count(1, Long.MAX_VALUE, Long.MAX_VALUE);
        Optional<Path> path = file.path();
        if (path.isEmpty()) {
            return Optional.empty();
        }
        String name = file.text("");
        if (!Files.exists(path.get()) || Files.isDirectory(path.get())) {
            String fault = Files.exists(path.get()) ? " is a folder, not a file" : " does not exist";
            file.problem(
                    "the dataset " + Text.quote(name) + fault,
                    "name a file, relative to " + file.origin().name());
            return Optional.empty();
        }
        file.origin().referencedFiles().add(path.get(), file);
        return Optional.of(new DatasetSettings(
                path.get(),
                file.origin().beside(name),
                declared.get("id"),
                declared.get("repetition"),
                declared.get("cluster"),
                limit,
                plugin));
    }

    /** @return whether every row could be read. Mistakes are noted as problems of {@code noted} */
    boolean read(DocumentOrigin noted, Set<String> expected, DatasetFileReader.Visitor visitor) {
        return plugin.isPresent()
                ? plugin.get().read(file, noted, visitor)
                : DatasetFileReader.read(file, noted, expected, visitor);
    }

    /** The columns that it reads itself. */
    List<String> columns() {
        return Stream.of(Optional.of(id.text("id")), repetition.text(), cluster.text())
                .flatMap(Optional::stream)
                .toList();
    }
}
