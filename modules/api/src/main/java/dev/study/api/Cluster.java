package dev.study.api;

import dev.study.core.Control;
import dev.study.core.StudyException;
import dev.study.core.internal.cluster.ClusterCrew;
import dev.study.core.internal.cluster.Courier;
import dev.study.core.internal.cluster.JobFolder;
import dev.study.core.internal.cluster.Site;
import dev.study.core.internal.cluster.Store;
import dev.study.core.internal.cluster.Workshop;
import dev.study.core.internal.plan.Plan;
import dev.study.core.internal.plan.Qualification;
import dev.study.core.internal.series.Crew;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.drivers.internal.capture.Closure;
import dev.study.grading.Grading;
import dev.study.grading.internal.ClusterGrading;
import dev.study.grading.internal.Grades;
import dev.study.grading.internal.GradingJob;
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
    final Site site;

    /** For that module alone. */
    public Cluster(Store store, Courier courier, Consumer<String> notices) {
        site = new Site(store, courier, Wiring.instrument(), notices);
    }

    /** For that module alone: the other end, which takes the orders. */
    public static Workshop workshop(
            Store store,
            String name,
            int slots,
            Map<String, String> environment,
            Control control,
            Consumer<String> notices) {
        return new Workshop(
                store, name, Wiring.instrument(), new Benches(store, name, slots, environment), control, notices);
    }

    /** The crew for a new result. */
    Crew.Maker crew(Settings settings) {
        return call -> {
            Closures.share(settings, call.plan(), site.store().closure(call.result()));
            return new ClusterCrew(site, call, mostAtOnce(call.plan(), settings.concurrency != null));
        };
    }

    /** The crew for an interrupted one, whose study is frozen now if it was not then, or has been damaged since. */
    Crew.Maker crew(Result earlier, Map<String, String> environment) {
        return call -> {
            Path closure = site.store().closure(call.result());
            if (Closure.state(closure) == Closure.State.BROKEN) {
                Settings source = sourceOf(earlier, environment);
                try (Planned now = Planned.of(source)) {
                    if (!now.plan().fingerprint().equals(call.plan().fingerprint())) {
                        throw StudyException.config(
                                "the study of " + earlier.path() + " has changed since it began, in "
                                        + Qualification.differences(
                                                now.plan(), call.plan().identity())
                                        + ", so it cannot be frozen for the workers\n  fix: undo that change, or resume it without a cluster");
                    }
                    Closures.share(source, now.plan(), closure);
                }
            }
            JsonNode was = earlier.manifest().host().path(ClusterCrew.HOST);
            return new ClusterCrew(site, call, mostAtOnce(call.plan(), was.hasNonNull("concurrency")));
        };
    }

    /**
     * The default concurrency suits one machine, so on a cluster the slots decide. Not for a qualification, whose two
     * runs must have the same.
     */
    private static @Nullable Integer mostAtOnce(Plan plan, boolean chosen) {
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
            return Grades.grade(result, rubric);
        }
        JobFolder job = site.store().newJob(result.id());
        try {
            Optional<String> hindrance = share(result, rubric, environment, job);
            hindrance.ifPresent(why -> site.notices().accept("Grading on this machine alone: " + why));
            Map<String, String> passed = PassedVariables.digests(
                    Stream.concat(
                            PassedVariables.of(rubric),
                            PassedVariables.ofAdapters(Planned.stored(result).json())),
                    environment,
                    job.result());
            return hindrance.isPresent()
                    ? Grades.grade(result, rubric)
                    : ClusterGrading.grade(result, rubric, passed, site, job, control);
        } finally {
            job.discard();
        }
    }

    /** Freezes the study as it is now, since a grading uses the graders' files as they are now. */
    private static Optional<String> share(
            Result result, Rubric rubric, Map<String, String> environment, JobFolder job) {
        try {
            Settings source = sourceOf(result, environment);
            try (Planned now = Planned.of(source)) {
                if (!now.rubric().sameAs(rubric)) {
                    return Optional.of(
                            "the workers take the rubric from the result's study file, which now has another.");
                }
                if (!Objects.equals(
                        now.plan().identity().get("fixtures"),
                        result.manifest().identity().get("fixtures"))) {
                    return Optional.of("the study's scenarios or workspaces have changed since it ran.");
                }
                Closures.share(source, now.plan(), GradingJob.closure(job));
                return Optional.empty();
            }
        } catch (StudyException refused) {
            if (refused.code() != StudyException.Code.CONFIG) {
                throw refused;
            }
            return Optional.of("the study cannot be frozen for the workers. " + refused.getMessage());
        }
    }

    private static Settings sourceOf(Result result, Map<String, String> environment) {
        Manifest.Definition was = result.manifest().definition();
        var settings = new Settings(result.source().resolve(Path.of(was.study()).getFileName()));
        settings.closure = Closure.around(result.source())
                .map(folder -> new Settings.InClosure(folder, null))
                .orElse(null);
        settings.profile = was.profile();
        settings.limit = was.limit();
        settings.environment = environment;
        return settings;
    }
}
