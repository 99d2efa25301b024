package dev.study.core.internal.cluster;

import dev.study.core.Control;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.JournalReader;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.custody.Row;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.series.Runs;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A result's note that a job in a store may hold rows of its own. It outlives a coordinator that is killed, so that
 * whoever finishes the result, on a cluster or not, first takes in what the workers did and spent.
 */
public record Outstanding(String store, String job) {
    private static Path file(ResultFolder result) {
        return result.root().resolve("local").resolve("cluster.json");
    }

    static void note(ResultFolder result, Store store, JobFolder job) throws IOException {
        Disk.publish(file(result), Json.bytes(new Outstanding(store.root().toString(), job.name())), result.local());
    }

    /** Awaits the workers' last checks, and removes a job whose batches have all been taken in. */
    static void settle(ResultFolder result, JobFolder job, Control control, Consumer<String> notices)
            throws IOException {
        Optional<StudyException> doubt = Seats.await(job, control, notices);
        if (doubt.isPresent()) {
            Runs.spoilIfDoubtful(result, doubt.get());
        }
        Files.delete(file(result));
        Disk.sync(result.local());
        job.discard();
        if (doubt.isPresent()) {
            throw doubt.get();
        }
    }

    /**
     * Takes in what a killed coordinator left, if one did. The caller holds the result's lock.
     *
     * @param mounted where the store is on this machine, if the user has said
     */
    public static void recover(Path path, @Nullable Store mounted, Control control, Consumer<String> notices) {
        var result = new ResultFolder(path);
        if (!Files.exists(file(result))) {
            return;
        }
        try {
            Manifest manifest = Result.manifest(path);
            Outstanding note = Notes.read(file(result), Outstanding.class);
            JobFolder job = Stream.concat(Stream.ofNullable(mounted), Stream.of(new Store(Path.of(note.store()))))
                    .map(store -> store.job(manifest.id(), note.job()))
                    .filter(folder -> Files.isDirectory(folder.root()))
                    .findFirst()
                    .orElseThrow(() -> StudyException.custody(
                            path + " ran on a cluster, and what its workers last did is in the store "
                                    + Text.line(note.store())
                                    + ", which is not there\n  fix: name that store with --temporal and --store."
                                    + " If it is lost for good, delete " + file(result)
                                    + ": what they last spent then goes uncounted"));
            takeIn(result, manifest.definition().schedule(), job);
            settle(result, job, control, notices);
        } catch (IOException e) {
            throw StudyException.custody("cannot take the workers' rows into " + path + ": " + Text.reason(e));
        }
    }

    private static void takeIn(ResultFolder result, Schedule schedule, JobFolder job) throws IOException {
        List<BatchFolder> batches = JobFolder.children(job.batches()).stream()
                .map(BatchFolder::new)
                .filter(batch -> Files.exists(batch.list()))
                .toList();
        for (BatchFolder batch : batches) {
            batch.revoke();
        }
        // What was copied and never synced must be on the disk before the rows that follow it, or the batch's removal.
        Runs.sync(result);
        try (var journal = new JournalReader(result, schedule);
                var intake = new Intake(result)) {
            long uncounted = Math.max(0, Notes.peek(job.clock(), Long.class).orElse(0L) - journal.elapsed());
            for (BatchFolder batch : batches) {
                String worker = Notes.peek(batch.status(), Status.class)
                        .map(Status::worker)
                        .orElse("");
                intake.take(batch, worker, uncounted, start -> present(journal, start), taken -> {});
            }
        }
        for (BatchFolder batch : batches) {
            batch.retire();
        }
    }

    /** The coordinator may have been killed halfway through a copy. */
    private static long present(JournalReader journal, Row start) {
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
