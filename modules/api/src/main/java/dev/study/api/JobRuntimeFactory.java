package dev.study.api;

import dev.study.cluster.internal.ClusterStore;
import dev.study.cluster.internal.JobFolder;
import dev.study.cluster.internal.JobPlanner;
import dev.study.cluster.internal.JobRuntime;
import dev.study.cluster.internal.SharedJsonFiles;
import dev.study.cluster.internal.TrialJobRuntime;
import dev.study.cluster.internal.TrialJobSettings;
import dev.study.cluster.internal.grading.GradingJob;
import dev.study.cluster.internal.grading.GradingJobRuntime;
import dev.study.core.StudyException;
import dev.study.core.internal.plan.ProfileOverlay;
import dev.study.core.internal.plan.StudyArms;
import dev.study.drivers.internal.closure.ClosureLayout;
import dev.study.drivers.internal.closure.ClosureManifest;
import dev.study.grading.internal.GraderEnvironmentVariables;
import dev.study.grading.internal.Rubric;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Prepares a cluster worker to run a job, from the job's closure alone. Opening a closure verifies it. */
record JobRuntimeFactory(ClusterStore store, String worker, int slots, Map<String, String> environment)
        implements JobRuntime.Factory {
    /** The service by which a cluster finds this factory. */
    public static final class Planner implements JobPlanner {
        @Override
        public String build() {
            return ModuleWiring.instrument();
        }

        @Override
        public JobRuntime.Factory runtimes(
                ClusterStore store, String worker, int slots, Map<String, String> environment) {
            return new JobRuntimeFactory(store, worker, slots, environment);
        }
    }

    @Override
    public JobRuntime open(JobFolder job) throws IOException {
        Path shared = Files.exists(TrialJobSettings.file(job)) ? store.closure(job.result()) : GradingJob.closure(job);
        try {
            return open(job, shared, () -> {});
        } catch (StudyException refused) {
            if (refused.code() != StudyException.Code.CUSTODY
                    || ClosureManifest.state(shared) != ClosureManifest.State.ADDED_TO) {
                throw refused;
            }
            return openCopy(job, shared);
        }
    }

    /** A program that writes beside its script adds to the shared closure. What it added must not be run. */
    private JobRuntime openCopy(JobFolder job, Path shared) throws IOException {
        Path own = ScratchFolder.folder();
        try {
            Path closure = own.resolve("closure");
            ClosureManifest.copy(shared, closure);
            return open(job, closure, () -> ScratchFolder.remove(own));
        } catch (IOException | RuntimeException refused) {
            ScratchFolder.remove(own);
            throw refused;
        }
    }

    private JobRuntime open(JobFolder job, Path closure, Runnable afterwards) throws IOException {
        return Files.exists(TrialJobSettings.file(job))
                ? forTrials(job, closure, afterwards)
                : forGrading(job, closure, afterwards);
    }

    private static Runnable both(Runnable first, Runnable second) {
        return () -> {
            first.run();
            second.run();
        };
    }

    private JobRuntime forTrials(JobFolder folder, Path closure, Runnable afterwards) throws IOException {
        TrialJobSettings job = SharedJsonFiles.read(TrialJobSettings.file(folder), TrialJobSettings.class);
        var settings = new StudySettings(null);
        settings.closure = new StudySettings.InClosure(closure, null);
        settings.limit = job.limit();
        settings.environment = environment;
        PlannedStudy planned = PlannedStudy.of(settings);
        try {
            return new TrialJobRuntime(planned.plan(), both(planned::close, afterwards), job, store, worker, slots);
        } catch (RuntimeException refused) {
            planned.close();
            throw refused;
        }
    }

    private JobRuntime forGrading(JobFolder folder, Path frozen, Runnable afterwards) throws IOException {
        GradingJob job = SharedJsonFiles.read(GradingJob.file(folder), GradingJob.class);
        ClosureManifest closure = ClosureManifest.open(frozen);
        ClosureLayout layout = closure.layout(frozen);
        Node study = ProfileOverlay.apply(
                StudyArms.of(layout.read(closure.profile()), closure.selection())
                        .study(),
                Optional.ofNullable(closure.profile()));
        var graders = new RegradingContext(
                study.json(), () -> study, study.origin().folder(), folder.root(), environment, InProcessCode.NONE);
        try {
            // Its gates were checked already, and may name arms that did not run.
            Rubric rubric = Rubric.read(study.without("arms"), graders.kinds());
            GraderEnvironmentVariables.requireSame(
                    graders.passedBy(rubric), environment, folder.result(), job.passed());
            return new GradingJobRuntime(rubric, job, both(graders::close, afterwards), slots);
        } catch (RuntimeException refused) {
            graders.close();
            throw refused;
        }
    }
}
