package dev.study.cluster.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.core.internal.series.StartedDrivers;
import java.io.IOException;
import java.util.List;

/** A worker's runtime for a job that runs trials: the plan and its started drivers. */
public final class TrialJobRuntime implements JobRuntime {
    private final StudyPlan plan;
    private final String worker;
    private final int concurrency;
    private final StartedDrivers drivers;
    private final Runnable release;

    /** {@code release} frees what the plan holds. */
    public TrialJobRuntime(
            StudyPlan plan, Runnable release, TrialJobSettings job, ClusterStore store, String worker, int slots) {
        this.plan = plan;
        this.worker = worker;
        this.release = release;
        if (!plan.fingerprint().equals(job.fingerprint())) {
            throw StudyException.config(
                    "the study's fingerprint here is not the coordinator's"
                            + "\n  fix: give the providers' addresses the same values on both, and both the same container images");
        }
        List<String> others =
                UnstoredValueDigests.differing(UnstoredValueDigests.acrossMachines(plan, job.salt()), job.unstored());
        if (!others.isEmpty()) {
            throw StudyException.config("what an arm is passed here is not the coordinator's, in "
                    + String.join(", ", others) + "\n  fix: give those the same values on both");
        }
        concurrency = Math.min(slots, requireNonNullElse(job.mostAtOnce(), plan.usualConcurrency() == 1 ? 1 : slots));
        drivers = new StartedDrivers(
                plan, new Driver.RunContext(job.offline(), concurrency, new Control(), store.root()));
    }

    @Override
    public BatchWork begin(JobFolder job, BatchFolder batch) throws IOException {
        return new TrialBatchExecutor(plan, job, batch, worker);
    }

    @Override
    public int concurrency() {
        return concurrency;
    }

    @Override
    public boolean checksAtTheEnd() {
        return plan.participants().stream().anyMatch(each -> !each.pins().isEmpty());
    }

    @Override
    public void close() {
        try {
            drivers.close();
        } finally {
            release.run();
        }
    }
}
