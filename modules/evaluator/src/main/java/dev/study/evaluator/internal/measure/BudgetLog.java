package dev.study.evaluator.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.AppendOnlyFile;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.internal.storage.ResultSeal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and appends to {@code budget.jsonl}. An event is on the disk before it has any effect, and there is one writer
 * at a time.
 */
final class BudgetLog implements Closeable {
    static final String FILE = "budget.jsonl";

    private final Closeable lock;
    private final AppendOnlyFile file;
    private final BudgetState budgetState;

    private BudgetLog(Closeable lock, AppendOnlyFile file, BudgetState budgetState) {
        this.lock = lock;
        this.file = file;
        this.budgetState = budgetState;
    }

    /** Opens the folder's log, which {@code first} begins if the folder is new. */
    static BudgetLog open(Path root, BudgetEvent.Opened first) throws IOException {
        Path path = root.resolve(FILE);
        if (!Files.exists(path)) {
            requireNew(root, first.kind());
        }
        var folder = new ResultFolder(root);
        Closeable lock = folder.lock();
        try {
            if (!Files.exists(path)) {
                DurableFiles.publish(path, line(first), folder.local());
            }
            var reader = new EventReader(path);
            LineScanner.read(path, reader);
            BudgetState budgetState = reader.budgetState();
            if (Files.exists(root.resolve(BatchEvaluation.pathOf(budgetState.nextNumber())))) {
                throw StudyException.custody(path + " has lost rows: it does not account for "
                        + BatchEvaluation.pathOf(budgetState.nextNumber()));
            }
            return new BudgetLog(lock, AppendOnlyFile.resume(path, reader.end), budgetState);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static void requireNew(Path root, String kind) throws IOException {
        boolean taken = Files.exists(root);
        if (Files.isDirectory(root)) {
            try (Stream<Path> children = Files.list(root)) {
                taken = children.anyMatch(child -> !child.endsWith("local"));
            }
        }
        if (taken) {
            throw StudyException.config(root + " exists, and has no " + FILE
                    + "\n  fix: name a new folder, or that of the " + kind + " to carry on with");
        }
    }

    private static byte[] line(BudgetEvent event) {
        ObjectNode row = Json.object().put("format", ResultFolder.FORMAT);
        row.setAll((ObjectNode) Json.of(event));
        return (Json.string(row.put("at", Instant.now().toString())) + "\n").getBytes(UTF_8);
    }

    BudgetState budgetState() {
        return budgetState;
    }

    void add(BudgetEvent event) throws IOException {
        if (!budgetState.apply(event)) {
            throw new IllegalStateException(event + " cannot follow the events before it");
        }
        file.append(line(event));
        file.sync();
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            file.close();
        }
    }

    /** A last row without its line feed was torn by a crash, before it had any effect. */
    private static final class EventReader implements LineScanner.Visitor {
        private final Path path;
        private @Nullable BudgetState budgetState;
        private int rows;
        private long end;

        EventReader(Path path) {
            this.path = path;
        }

        @Override
        public void line(byte[] line, long offset, boolean ended) {
            if (!ended) {
                return;
            }
            rows++;
            end = offset + line.length + 1;
            BudgetEvent event = event(line);
            if (budgetState == null && event instanceof BudgetEvent.Opened opened) {
                budgetState = new BudgetState(opened);
            } else if (budgetState == null || !budgetState.apply(event)) {
                throw damaged();
            }
        }

        private BudgetEvent event(byte[] line) {
            try {
                JsonNode row = Json.parse(line);
                ResultSeal.requireKnownFormat(path, row);
                return Json.MAPPER.treeToValue(row, BudgetEvent.class);
            } catch (JacksonException e) {
                throw damaged();
            }
        }

        BudgetState budgetState() {
            if (budgetState == null) {
                throw damaged();
            }
            return budgetState;
        }

        private StudyException damaged() {
            return StudyException.custody(
                    path + " is damaged at line " + Math.max(1, rows) + ", so what was spent is not known");
        }
    }
}
