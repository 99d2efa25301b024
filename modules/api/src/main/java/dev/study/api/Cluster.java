package dev.study.api;

import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.ClusterStore;
import dev.study.cluster.internal.ClusterTrialExecutor;
import dev.study.cluster.internal.ClusterWorker;
import dev.study.cluster.internal.JobFolder;
import dev.study.cluster.internal.WorkQueue;
import dev.study.cluster.internal.grading.ClusterGrading;
import dev.study.cluster.internal.grading.GradingJob;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.plan.QualificationCheck;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ClusterNames;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.ClosureManifest;
import dev.study.grading.Grading;
import dev.study.grading.internal.ResultGrader;
import dev.study.grading.internal.Rubric;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Other machines that run trials and grade them. The {@code study-temporal} module gives one. */
public final class Cluster {
    final ClusterConnection connection;

    /** For that module alone. */
    public Cluster(ClusterStore store, WorkQueue workQueue, Consumer<String> notices) {
        connection = new ClusterConnection(store, workQueue, ModuleWiring.instrument(), notices);
    }

    /** For that module alone: creates the worker that runs what a coordinator sends. */
    public static ClusterWorker worker(
            ClusterStore store,
            String name,
            int slots,
            Map<String, String> environment,
            Control control,
            Consumer<String> notices) {
        return new ClusterWorker(
                store,
                name,
                ModuleWiring.instrument(),
                new JobRuntimeFactory(store, name, slots, environment),
                control,
                notices);
    }

    /** The trial executor for a new result. */
    TrialExecutor.Factory executorFactory(StudySettings settings) {
        return request -> {
            FrozenStudies.share(settings, request.plan(), connection.store().closure(request.result()));
            return new ClusterTrialExecutor(
                    connection, request, mostAtOnce(request.plan(), settings.concurrency != null));
        };
    }

    /**
     * The trial executor for an interrupted result. Its study is frozen now if it was not then, or if the closure has
     * been damaged since.
     */
    TrialExecutor.Factory executorFactory(Result earlier, Map<String, String> environment) {
        return request -> {
            Path closure = connection.store().closure(request.result());
            if (ClosureManifest.state(closure) == ClosureManifest.State.BROKEN) {
                StudySettings source = sourceOf(earlier, environment);
                try (PlannedStudy now = PlannedStudy.of(source)) {
                    if (!now.plan().fingerprint().equals(request.plan().fingerprint())) {
                        throw StudyException.config(
                                "the study of " + earlier.path() + " has changed since it began, in "
                                        + QualificationCheck.differences(
                                                now.plan(), request.plan().identity())
                                        + ", so it cannot be frozen for the workers\n  fix: undo that change, or resume it without a cluster");
                    }
                    FrozenStudies.share(source, now.plan(), closure);
                }
            }
            JsonNode was = earlier.manifest().host().path(ClusterNames.HOST_KEY);
            return new ClusterTrialExecutor(
                    connection, request, mostAtOnce(request.plan(), was.hasNonNull("concurrency")));
        };
    }

    /**
     * The default concurrency suits one machine, so on a cluster the slots decide. Not for a qualification, whose two
     * runs must have the same.
     */
    private static @Nullable Integer mostAtOnce(StudyPlan plan, boolean chosen) {
        Manifest.Definition study = plan.definition();
        boolean bounded = chosen
                || plan.declaration().root().has("concurrency")
                || study.concurrency() != plan.usualConcurrency()
                || Set.of("capacity", "quality").contains(study.purpose());
        return bounded ? study.concurrency() : null;
    }

    /** Only a rubric that runs programs is worth spreading. Where the workers cannot be given it, it is graded here. */
    Grading grade(Result result, Rubric rubric, Map<String, String> environment, Control control) {
        if (!rubric.runsPrograms()) {
            return ResultGrader.grade(result, rubric);
        }
        JobFolder job = connection.store().newJob(result.id());
        try {
            Optional<String> hindrance = share(result, rubric, environment, job);
            hindrance.ifPresent(why -> connection.notices().accept("Grading on this machine alone: " + why));
            Map<String, String> passed = GraderVariables.digests(
                    Stream.concat(
                            GraderVariables.of(rubric),
                            GraderVariables.ofAdapters(
                                    PlannedStudy.stored(result).json())),
                    environment,
                    job.result());
            return hindrance.isPresent()
                    ? ResultGrader.grade(result, rubric)
                    : ClusterGrading.grade(result, rubric, passed, connection, job, control);
        } finally {
            job.discard();
        }
    }

    /** Freezes the study as it is now, since a grading uses the graders' files as they are now. */
    private static Optional<String> share(
            Result result, Rubric rubric, Map<String, String> environment, JobFolder job) {
        try {
            StudySettings source = sourceOf(result, environment);
            try (PlannedStudy now = PlannedStudy.of(source)) {
                if (!now.rubric().sameAs(rubric)) {
                    return Optional.of(
                            "the workers take the rubric from the result's study file, which now has another.");
                }
                if (!Objects.equals(
                        now.plan().identity().get("fixtures"),
                        result.manifest().identity().get("fixtures"))) {
                    return Optional.of("the study's scenarios or workspaces have changed since it ran.");
                }
                FrozenStudies.share(source, now.plan(), GradingJob.closure(job));
                return Optional.empty();
            }
        } catch (StudyException refused) {
            if (refused.code() != StudyException.Code.CONFIG) {
                throw refused;
            }
            return Optional.of("the study cannot be frozen for the workers. " + refused.getMessage());
        }
    }

    private static StudySettings sourceOf(Result result, Map<String, String> environment) {
        Manifest.Definition was = result.manifest().definition();
        var settings =
                new StudySettings(result.source().resolve(Path.of(was.study()).getFileName()));
        settings.closure = ClosureManifest.around(result.source())
                .map(folder -> new StudySettings.InClosure(folder, null))
                .orElse(null);
        settings.profile = was.profile();
        settings.limit = was.limit();
        settings.environment = environment;
        return settings;
    }
}
