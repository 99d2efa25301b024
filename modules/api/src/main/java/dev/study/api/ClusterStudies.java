package dev.study.api;

import dev.study.cluster.internal.ClusterConnection;
import dev.study.cluster.internal.grading.GradingPlacement;
import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.plan.CapacityRunCheck;
import dev.study.core.internal.plan.UntilReader;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ClusterOutputNames;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.closure.ClosureManifest;
import dev.study.drivers.internal.closure.OriginalStudyLocator;
import dev.study.drivers.internal.worker.AdapterRegistry;
import dev.study.grading.Grading;
import dev.study.grading.internal.GraderEnvironmentVariables;
import dev.study.grading.internal.Rubric;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Freezes a study into a cluster's store, where the workers find it, and hands its trials or its grading over. */
final class ClusterStudies {
    final ClusterConnection connection;

    ClusterStudies(Cluster cluster) {
        if (!(cluster instanceof ClusterConnection.Holder holder)) {
            throw StudyException.config("this is no cluster of Study's\n  fix: take one from Temporal.cluster()");
        }
        connection = holder.connection();
    }

    /** The trial executor for a new result. */
    TrialExecutor.Factory executorFactory(StudySettings settings) {
        return request -> {
            FrozenStudies.share(settings, request.plan(), connection.store().closure(request.result()));
            return connection.executor(request, settings.concurrency != null);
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
                                        + CapacityRunCheck.differences(
                                                now.plan(), request.plan().identity())
                                        + ", so it cannot be frozen for the workers\n  fix: undo that change, or resume it without a cluster");
                    }
                    FrozenStudies.share(source, now.plan(), closure);
                }
            }
            JsonNode was = earlier.manifest().host().path(ClusterOutputNames.HOST_KEY);
            return connection.executor(request, was.hasNonNull("concurrency"));
        };
    }

    Grading grade(Result result, Rubric rubric, Map<String, String> environment, Control control) {
        Stream<String> passed = Stream.concat(
                GraderEnvironmentVariables.of(rubric),
                GraderEnvironmentVariables.ofArms(
                        OriginalStudyLocator.stored(result).json(), AdapterRegistry::grades));
        return new GradingPlacement(connection, environment, control)
                .grade(result, rubric, passed, closure -> share(result, rubric, environment, closure));
    }

    /** Freezes the study as it is now, since a grading uses the graders' files as they are now. */
    private static Optional<String> share(Result result, Rubric rubric, Map<String, String> environment, Path closure) {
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
                FrozenStudies.share(source, now.plan(), closure);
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
        settings.selection = was.selection();
        settings.until = UntilReader.word(was.until());
        settings.environment = environment;
        return settings;
    }
}
