package dev.study.cluster.internal.grading;

import static java.util.Objects.requireNonNull;

import dev.study.cluster.internal.BatchDispatcher;
import dev.study.cluster.internal.BatchFolder;
import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.DispatchedBatch;
import dev.study.cluster.internal.JobFolder;
import dev.study.cluster.internal.JobKind;
import dev.study.cluster.internal.SharedJsonFiles;
import dev.study.core.Control;
import dev.study.core.KeptFile;
import dev.study.core.Progress;
import dev.study.core.Schedule;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.LineScanner;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.internal.Criterion;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import dev.study.grading.internal.store.GradingPublisher;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Has a cluster's workers grade a result's trials, and keeps their judgments on the disk until all are there. */
public final class ClusterGrading implements JobKind {
    private static final long PROGRESS_MILLIS = 200;

    private final Result result;
    private final Schedule schedule;
    private final Control control;
    private final RandomAccessFile spool;
    private final long[] offsets;
    private final int[] lengths;
    private final List<Map<String, String>> programs;
    private final long began = System.nanoTime();
    private long reportedAt;
    private int done;

    private ClusterGrading(Result result, Rubric rubric, Control control, RandomAccessFile spool) {
        this.result = result;
        this.schedule = result.manifest().definition().schedule();
        this.control = control;
        this.spool = spool;
        offsets = new long[schedule.size()];
        lengths = new int[schedule.size()];
        programs = rubric.programFiles().stream()
                .<Map<String, String>>map(TreeMap::new)
                .toList();
    }

    /** Gives the grading that {@link ResultGrader#grade} would. The job's closure must hold a study with this rubric. */
    public static Grading grade(
            Result result,
            Rubric rubric,
            Map<String, String> passed,
            ClusterConnection connection,
            JobFolder job,
            Control control) {
        return GradingPublisher.store(result, draft -> {
            ResultGrader.check(result, rubric);
            Path file = draft.resolve("rulings");
            try (var spool = new RandomAccessFile(file.toFile(), "rw")) {
                var grading = new ClusterGrading(result, rubric, control, spool);
                grading.distribute(connection, job, passed);
                return ResultGrader.write(result, rubric, draft, grading::replay, () -> grading.programs);
            } finally {
                Files.delete(file);
            }
        });
    }

    private void distribute(ClusterConnection connection, JobFolder job, Map<String, String> passed) {
        try {
            job.create();
            SharedJsonFiles.write(GradingJob.file(job), GradingJob.of(result).passing(passed));
            Optional<StudyException> fault =
                    new BatchDispatcher(connection, job, schedule, Integer.MAX_VALUE, this, control).run();
            if (fault.isPresent()) {
                throw fault.get();
            }
        } catch (IOException e) {
            throw connection.store().unusable(e);
        }
        if (done < result.trials().size()) {
            throw new StudyException(
                    StudyException.Code.FAULT,
                    "the grading of " + result.path() + " was interrupted, and nothing was stored",
                    new java.util.concurrent.CancellationException());
        }
    }

    @Override
    public void writeInput(TrialId id, BatchFolder folder) throws IOException {
        TrialRecord trial = result.trial(id);
        SharedJsonFiles.write(folder.input(id), GradingJob.Input.of(trial));
        for (KeptFile file : trial.attempt().storedFiles()) {
            if (file.blob() != null && !Files.exists(folder.rows().blob(file.blob()))) {
                Path copy = folder.rows().blob(file.blob());
                Files.createDirectories(requireNonNull(copy.getParent()));
                Files.copy(result.blob(file.blob()), copy);
            }
        }
    }

    @Override
    public void collect(DispatchedBatch batch) throws IOException {
        Path file = GradingJob.Output.file(batch.folder());
        if (!Files.exists(file)) {
            return;
        }
        GradingJob.Output output = SharedJsonFiles.read(file, GradingJob.Output.class);
        for (int program = 0; program < programs.size(); program++) {
            for (Map.Entry<String, String> digest :
                    output.programs().get(program).entrySet()) {
                String known = programs.get(program).putIfAbsent(digest.getKey(), digest.getValue());
                if (known != null && !known.equals(digest.getValue())) {
                    throw StudyException.custody(
                            Text.quote(digest.getKey()) + " is not the same on every machine, and nothing was stored");
                }
            }
        }
        for (int turn = 0; turn < output.rulings().size(); turn++) {
            int index = schedule.indexOf(batch.trials().get(turn));
            byte[] rulings = Json.bytes(output.rulings().get(turn));
            offsets[index] = spool.getFilePointer();
            lengths[index] = rulings.length;
            spool.write(rulings);
            done++;
        }
    }

    @Override
    public boolean finished(int index) {
        return lengths[index] > 0 || !result.stages().needs(schedule.get(index));
    }

    @Override
    public void giveUp(TrialId trial, String why) {
        throw StudyException.fault(why + ", so nothing was stored");
    }

    @Override
    public void supervise(BatchDispatcher dispatcher, List<DispatchedBatch> running) {
        long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        if (elapsed - reportedAt >= PROGRESS_MILLIS && done < result.trials().size()) {
            reportedAt = elapsed;
            control.listener().accept(new Progress(done, 0, result.trials().size(), 0, 0, 0, BigDecimal.ZERO, elapsed));
        }
    }

    private void replay(Consumer<Criterion.GradedCriterion> out) throws IOException {
        for (TrialId trial : result.trials()) {
            int index = schedule.indexOf(trial);
            byte[] rulings = LineScanner.at(spool, offsets[index], lengths[index]);
            List.of(Json.MAPPER.readValue(rulings, Criterion.GradedCriterion[].class))
                    .forEach(out);
        }
    }
}
