package dev.study.cluster.internal;

import dev.study.core.Control;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.internal.storage.JournalReader;
import dev.study.core.internal.storage.JournalRow;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A marker in a result, saying that a job in a shared store may hold rows that are not merged yet. It outlives a
 * coordinator that is killed, so that whoever finishes the result, on a cluster or not, first merges what the workers
 * did and spent.
 */
public record UnmergedJobMarker(String store, String job) {
    private static Path file(ResultFolder result) {
        return result.root().resolve("local").resolve("cluster.json");
    }

    static void note(ResultFolder result, ClusterStore store, JobFolder job) throws IOException {
        DurableFiles.publish(
                file(result), Json.bytes(new UnmergedJobMarker(store.root().toString(), job.name())), result.local());
    }

    /** Waits for the workers' final pin checks, and removes a job whose batches have all been merged. */
    static void settle(ResultFolder result, JobFolder job, Control control, Consumer<String> notices)
            throws IOException {
        Optional<StudyException> doubt = FinalPinChecks.await(job, control, notices);
        if (doubt.isPresent()) {
            ResultLifecycle.spoilIfDoubtful(result, doubt.get());
        }
        Files.delete(file(result));
        DurableFiles.sync(result.local());
        job.discard();
        if (doubt.isPresent()) {
            throw doubt.get();
        }
    }

    /**
     * Merges the rows that a killed coordinator left in the store, if any. The caller holds the result's lock.
     *
     * @param mounted where the store is on this machine, if the user has said
     */
    public static void recover(Path path, @Nullable ClusterStore mounted, Control control, Consumer<String> notices) {
        var result = new ResultFolder(path);
        if (!Files.exists(file(result))) {
            return;
        }
        try {
            Manifest manifest = Result.manifest(path);
            UnmergedJobMarker note = SharedJsonFiles.read(file(result), UnmergedJobMarker.class);
            JobFolder job = Stream.concat(
                            Stream.ofNullable(mounted), Stream.of(new ClusterStore(Path.of(note.store()))))
                    .map(store -> store.job(manifest.id(), note.job()))
                    .filter(folder -> Files.isDirectory(folder.root()))
                    .findFirst()
                    .orElseThrow(() -> StudyException.custody(
                            path + " ran on a cluster, and what its workers last did is in the store "
                                    + Text.line(note.store())
                                    + ", which is not there\n  fix: name that store with --temporal and --store."
                                    + " If it is lost for good, delete " + file(result)
                                    + ": what they last spent then goes uncounted"));
            merge(result, manifest.definition().schedule(), job);
            settle(result, job, control, notices);
        } catch (IOException e) {
            throw StudyException.custody("cannot take the workers' rows into " + path + ": " + Text.reason(e));
        }
    }

    private static void merge(ResultFolder result, Schedule schedule, JobFolder job) throws IOException {
        List<BatchFolder> batches = JobFolder.children(job.batches()).stream()
                .map(BatchFolder::new)
                .filter(batch -> Files.exists(batch.trialsFile()))
                .toList();
        for (BatchFolder batch : batches) {
            batch.revoke();
        }
        // What was copied and never synced must be on the disk before the rows that follow it, or the batch's removal.
        ResultLifecycle.sync(result);
        try (var journal = new JournalReader(result, schedule);
                var merger = new JournalMerger(result)) {
            long uncounted =
                    Math.max(0, SharedJsonFiles.peek(job.clock(), Long.class).orElse(0L) - journal.elapsed());
            for (BatchFolder batch : batches) {
                String worker = SharedJsonFiles.peek(batch.status(), BatchStatus.class)
                        .map(BatchStatus::worker)
                        .orElse("");
                merger.merge(batch, worker, uncounted, start -> present(journal, start), taken -> {});
            }
        }
        for (BatchFolder batch : batches) {
            batch.retire();
        }
    }

    /** The coordinator may have been killed halfway through a copy. */
    private static long present(JournalReader journal, JournalRow start) {
        TrialId trial = start.trial();
        int starts = journal.starts(trial);
        if (starts > start.start() || journal.attempt(trial).isPresent()) {
            return Long.MAX_VALUE;
        }
        long between = Stream.of(journal.rows(trial), journal.exchanges(trial), journal.metadata(trial))
                .flatMap(List::stream)
                .filter(row -> row.start() == start.start())
                .count();
        return starts == start.start() ? 1 + between : 0;
    }
}
