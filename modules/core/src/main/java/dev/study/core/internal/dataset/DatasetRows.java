package dev.study.core.internal.dataset;

import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Extension;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rows that a {@code dataset} or an arm's {@code examples} declares: those of its files that {@code where} keeps. */
public final class DatasetRows {
    private static final List<String> KEYS = List.of("file", "sha256", "where", "choices");

    private final Node declared;
    private final Extensions extensions;
    private final List<DatasetLocator.Located> files;
    private final boolean several;
    private final Map<String, List<String>> where = new LinkedHashMap<>();
    private final Optional<MultipleChoice> choices;

    private final Optional<HarborDataset> tasks;

    private DatasetRows(Node declared, Extensions extensions, List<DatasetLocator.Located> files, boolean several) {
        tasks = HarborDataset.of(declared);
        this.declared = declared;
        this.extensions = extensions;
        this.files = files;
        this.several = several;
        declared.get("where")
                .members()
                .forEach((column, value) ->
                        where.put(column, value.json().isArray() ? value.texts() : List.of(value.text(""))));
        choices =
                declared.has("choices") ? Optional.of(MultipleChoice.parse(declared.get("choices"))) : Optional.empty();
    }

    /**
     * Finds the files, and fetches those at an address. Empty after noting why they cannot be had.
     *
     * @param ownKeys those that the caller reads
     */
    public static Optional<DatasetRows> parse(
            Node declared, List<String> ownKeys, Extensions extensions, Map<String, String> environment) {
        boolean mapping = declared.json().isObject();
        Node file = mapping ? declared.required("file", "questions.csv") : declared;
        List<DatasetLocator.Located> files = DatasetLocator.locate(file, declared.get("sha256"), environment);
        if (mapping) {
            Set<String> keys = new LinkedHashSet<>(KEYS);
            keys.addAll(ownKeys);
            List<Extension> readers = new ArrayList<>();
            for (DatasetLocator.Located each : files) {
                PluginDataset.find(extensions, each.name(), declared).ifPresent(found -> readers.add(found.reader()));
                DatasetFileReader.readerOf(each.name()).ifPresent(readers::add);
            }
            if (files.isEmpty()) {
                readers.addAll(extensions.all(BuiltInDatasetReader.class));
            }
            readers.stream().distinct().forEach(reader -> keys.addAll(Extensions.options(reader)));
            declared.only(keys);
        }
        return files.isEmpty()
                ? Optional.empty()
                : Optional.of(new DatasetRows(declared, extensions, files, DatasetLocator.namesSeveral(file, files)));
    }

    /** A row for each task, whose settings stand for a file. Empty after noting that there is none. */
    static Optional<DatasetRows> ofTasks(Node declared, HarborDataset tasks, Extensions extensions) {
        declared.only(Stream.concat(HarborDataset.KEYS.stream(), Stream.of("where", "cluster", "limit"))
                .toList());
        tasks.check();
        declared.get("cluster").text();
        List<DatasetLocator.Located> files = tasks.ids().stream()
                .map(id -> new DatasetLocator.Located(tasks.folder(id), id, tasks.origin(id)))
                .toList();
        return Optional.of(new DatasetRows(declared, extensions, files, false)).filter(rows -> !files.isEmpty());
    }

    Optional<HarborDataset> tasks() {
        return tasks;
    }

    /** That of the first file. */
    DocumentOrigin origin() {
        return files.get(0).origin();
    }

    /**
     * @param expected the fields that the caller will look for
     * @return whether every row could be read. Mistakes in the files are noted in {@code noted}
     */
    public boolean read(Problems noted, Set<String> expected, DatasetFileReader.Visitor visitor) {
        Set<String> fields = new HashSet<>(expected);
        fields.addAll(where.keySet());
        choices.ifPresent(found -> fields.addAll(found.columns()));
        var selection = new Selection(visitor, origin());
        boolean whole = true;
        for (int i = 0; i < files.size() && !visitor.done(); i++) {
            DatasetLocator.Located file = files.get(i);
            var origin = new DocumentOrigin(file.origin().name(), file.origin().folder(), noted);
            selection.start(origin, file.name());
            if (tasks.isPresent()) {
                whole &= readTask(tasks.get(), file.name(), origin, selection);
                continue;
            }
            whole &= PluginDataset.find(extensions, file.name(), declared)
                    .map(plugin -> plugin.read(file.path(), origin, selection))
                    .orElseGet(() -> DatasetFileReader.read(
                            new DatasetFile(file.path(), file.name(), origin, declared, fields), selection));
        }
        return whole && selection.explainIfNoneKept();
    }

    private static boolean readTask(HarborDataset tasks, String id, DocumentOrigin origin, Selection selection) {
        try {
            selection.row(1, tasks.row(id));
            return true;
        } catch (UnreadableFileException e) {
            e.report(origin);
            return false;
        }
    }

    /** Passes on the rows that {@code where} keeps, with the fields that Study adds. */
    private final class Selection implements DatasetFileReader.Visitor {
        private final DatasetFileReader.Visitor next;
        private DocumentOrigin origin;
        private String stem = "";
        private boolean anyKept;
        private Optional<ObjectNode> firstDropped = Optional.empty();

        Selection(DatasetFileReader.Visitor next, DocumentOrigin origin) {
            this.next = next;
            this.origin = origin;
        }

        void start(DocumentOrigin file, String name) {
            origin = file;
            stem = name.replaceFirst("(?i)\\.[^.]+(\\.gz)?$", "");
            next.file(file);
        }

        @Override
        public void row(int line, ObjectNode row) {
            for (Map.Entry<String, List<String>> condition : where.entrySet()) {
                String value = text(RowFields.find(row, condition.getKey()));
                if (RowFields.alike(condition.getValue(), value).isEmpty()) {
                    firstDropped = firstDropped.or(() -> Optional.of(row));
                    return;
                }
            }
            anyKept = true;
            try {
                choices.ifPresent(found -> found.addTo(row, line));
            } catch (UnreadableFileException e) {
                e.reportOnce(origin);
                // These stand in, so that the row's other mistakes are still found.
                row.put(MultipleChoice.OPTIONS, "A. ?").put(MultipleChoice.LETTER, "A");
            }
            if (several && RowFields.find(row, "file").isMissingNode()) {
                row.put("file", stem);
            }
            next.row(line, row);
        }

        private static String text(JsonNode value) {
            return value.isMissingNode() || value.isNull() ? "" : Json.text(value);
        }

        @Override
        public boolean done() {
            return next.done();
        }

        /** @return false when {@code where} kept no row */
        boolean explainIfNoneKept() {
            if (anyKept || firstDropped.isEmpty()) {
                return true;
            }
            List<String> hints = new ArrayList<>();
            for (String column : where.keySet()) {
                JsonNode value = RowFields.find(firstDropped.get(), column);
                hints.add(
                        value.isMissingNode()
                                ? "the first row has no " + Text.quote(column) + "; "
                                        + Node.suggest(
                                                column, firstDropped.get().propertyNames())
                                : "the first row's " + Text.quote(column) + " is " + Text.quote(text(value)));
            }
            declared.get("where")
                    .problem("no row matches where", "check it against the file: " + String.join("; ", hints));
            return false;
        }
    }
}
