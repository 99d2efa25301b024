package dev.study.cluster.internal.grading;

import dev.study.cluster.internal.BatchFolder;
import dev.study.cluster.internal.JobFolder;
import dev.study.cluster.internal.JobRuntime;
import dev.study.cluster.internal.SharedJsonFiles;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.result.TrialRecord;
import dev.study.grading.internal.Criterion;
import dev.study.grading.internal.Rubric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a cluster worker holds open for one grading job: the rubric, by which it grades each batch of trials. */
public final class GradingJobRuntime implements JobRuntime {
    private final Rubric rubric;
    private final GradingJob job;
    private final Runnable release;
    private final int slots;
    private final Set<List<Object>> reported = ConcurrentHashMap.newKeySet();

    /** {@code release} stops whatever the rubric's graders have started. */
    public GradingJobRuntime(Rubric rubric, GradingJob job, Runnable release, int slots) {
        this.rubric = rubric.requireValid();
        this.job = job;
        this.release = release;
        this.slots = slots;
    }

    @Override
    public BatchWork begin(JobFolder job, BatchFolder batch) {
        return new BatchGrader(batch);
    }

    @Override
    public int concurrency() {
        return slots;
    }

    @Override
    public void close() {
        release.run();
    }

    private final class BatchGrader implements BatchWork {
        private final BatchFolder batch;
        private final List<List<Criterion.GradedCriterion>> graded = new ArrayList<>();
        private @Nullable Thread grading;
        private boolean aborted;

        BatchGrader(BatchFolder batch) {
            this.batch = batch;
        }

        @Override
        public Outcome perform(TrialId trial) throws IOException {
            TrialRecord record = SharedJsonFiles.read(batch.input(trial), GradingJob.Input.class)
                    .record();
            synchronized (this) {
                grading = Thread.currentThread();
            }
            List<Criterion.GradedCriterion> made = rubric.judge(record, job.store(batch.rows()::blob));
            synchronized (this) {
                grading = null;
                // A grader that was interrupted says unknown, which is no finding about the trial.
                if (aborted) {
                    return Outcome.CANCELLED;
                }
            }
            graded.add(made);
            return Outcome.COMPLETED;
        }

        @Override
        public synchronized void abort(Failure cause) {
            aborted = true;
            if (grading != null) {
                grading.interrupt();
                grading = null;
            }
        }

        @Override
        public void close() throws IOException {
            List<Map<String, String>> news = new ArrayList<>();
            Set<List<Object>> told = new HashSet<>();
            for (Map<String, String> digests : rubric.programFiles()) {
                Map<String, String> fresh = new TreeMap<>();
                digests.forEach((name, digest) -> {
                    List<Object> fact = List.of(news.size(), name, digest);
                    if (!reported.contains(fact)) {
                        fresh.put(name, digest);
                        told.add(fact);
                    }
                });
                news.add(fresh);
            }
            SharedJsonFiles.write(GradingJob.Output.file(batch), new GradingJob.Output(graded, news));
            if (batch.held()) {
                reported.addAll(told);
            }
        }
    }
}
