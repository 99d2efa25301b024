package dev.study.cluster.internal.grading;

import dev.study.cluster.internal.BatchFolder;
import dev.study.cluster.internal.JobFolder;
import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Scenario;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.internal.Criterion;
import dev.study.grading.internal.assertion.ArmInfoForGraders;
import dev.study.grading.internal.assertion.GraderInput;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a worker must know to grade a job's trials, whose rubric is that of the study frozen in the job.
 *
 * @param passed digests of the values that the coordinator would pass to graders, by variable
 */
public record GradingJob(List<ArmInfoForGraders> arms, boolean recorded, boolean offline, Map<String, String> passed) {
    /** A trial as it is sent to a worker, so that no worker has to read the whole result. */
    record Input(
            String arm,
            Scenario scenario,
            Attempt attempt,
            List<Evidence> evidence,
            List<Call> calls,
            List<Exchange> exchanges) {
        static Input of(TrialRecord trial) {
            return new Input(
                    trial.arm(),
                    trial.scenario(),
                    trial.attempt(),
                    trial.evidence(),
                    trial.calls(),
                    trial.exchanges().get());
        }

        TrialRecord record() {
            return new TrialRecord(attempt.trial(), arm, scenario, attempt, evidence, calls, () -> exchanges);
        }
    }

    /**
     * The result of grading one batch.
     *
     * @param rulings for each of its first trials
     * @param programs for each program that grades, the digests that this worker has not reported before
     */
    record Output(List<List<Criterion.GradedCriterion>> rulings, List<Map<String, String>> programs) {
        static Path file(BatchFolder batch) {
            return batch.root().resolve("rulings.json");
        }
    }

    public static GradingJob of(Result result) {
        var context = GraderInput.ResultContext.of(result);
        return new GradingJob(context.arms(), context.recorded(), context.offline(), Map.of());
    }

    GradingJob passing(Map<String, String> digests) {
        return new GradingJob(arms, recorded, offline, digests);
    }

    public GraderInput.ResultContext store(Function<String, Path> blobs) {
        return new GraderInput.ResultContext(arms, recorded, offline, blobs);
    }

    public static Path file(JobFolder job) {
        return job.root().resolve("grading.json");
    }

    public static Path closure(JobFolder job) {
        return job.root().resolve("closure");
    }
}
