package dev.study.cluster.internal.grading;

import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.JobFolder;
import dev.study.core.Control;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.internal.GraderEnvironmentVariables;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides whether a grading goes to the workers or stays on this machine, and does it there. */
public record GradingPlacement(ClusterConnection connection, Map<String, String> environment, Control control) {
    /**
     * Only a rubric that runs programs is worth spreading. Where the workers cannot be given it, it is graded here.
     *
     * @param passed the variables that the graders are handed, which must be the same on each worker
     * @param share freezes the study into a folder, or says why it cannot
     */
    public Grading grade(Result result, Rubric rubric, Stream<String> passed, Function<Path, Optional<String>> share) {
        if (!rubric.runsPrograms()) {
            return ResultGrader.grade(result, rubric);
        }
        JobFolder job = connection.store().newJob(result.id());
        try {
            Optional<String> hindrance = share.apply(GradingJob.closure(job));
            if (hindrance.isPresent()) {
                connection.notices().accept("Grading on this machine alone: " + hindrance.get());
                return ResultGrader.grade(result, rubric);
            }
            Map<String, String> digests = GraderEnvironmentVariables.digests(passed, environment, job.result());
            return ClusterGrading.grade(result, rubric, digests, connection, job, control);
        } finally {
            job.discard();
        }
    }
}
