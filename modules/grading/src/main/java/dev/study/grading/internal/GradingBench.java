package dev.study.grading.internal;

import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.cluster.BatchFolder;
import dev.study.core.internal.cluster.Bench;
import dev.study.core.internal.cluster.Notes;
import dev.study.core.result.TrialRecord;
import dev.study.process.internal.sandbox.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A worker's rubric for one job. */
public final class GradingBench implements Bench {
    private final Rubric rubric;
    private final GradingJob job;
    private final Runnable release;
    private final int slots;
    private final Set<List<Object>> reported = ConcurrentHashMap.newKeySet();

    /** {@code release} stops whatever the rubric's graders have started. */
    public GradingBench(Rubric rubric, GradingJob job, Runnable release, int slots) {
        this.rubric = rubric.sound();
        this.job = job;
        this.release = release;
        this.slots = slots;
    }

    @Override
    public Work begin(BatchFolder batch) {
        return new Grader(batch);
    }

    @Override
    public int lanes() {
        return slots;
    }

    @Override
    public void close() {
        release.run();
    }

    private final class Grader implements Work {
        private final BatchFolder batch;
        private final List<List<Criterion.Ruling>> rulings = new ArrayList<>();
        private @Nullable Thread grading;
        private boolean aborted;

        Grader(BatchFolder batch) {
            this.batch = batch;
        }

        @Override
        public Outcome perform(TrialId trial) throws IOException {
            TrialRecord record =
                    Notes.read(batch.input(trial), GradingJob.Input.class).record();
            synchronized (this) {
                grading = Thread.currentThread();
            }
            List<Criterion.Ruling> made = rubric.judge(record, job.store(batch.rows()::blob));
            synchronized (this) {
                grading = null;
                // A grader that was interrupted says unknown, which is no finding about the trial.
                if (aborted) {
                    return Outcome.CANCELLED;
                }
            }
            rulings.add(made);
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
            Notes.write(GradingJob.Output.file(batch), new GradingJob.Output(rulings, news));
            if (batch.held()) {
                reported.addAll(told);
            }
        }
    }
}
