package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.cluster.Bench;
import dev.study.core.internal.cluster.JobFolder;
import dev.study.core.internal.cluster.Notes;
import dev.study.core.internal.cluster.Store;
import dev.study.core.internal.cluster.TrialBench;
import dev.study.core.internal.cluster.TrialJob;
import dev.study.core.internal.plan.Profiles;
import dev.study.core.internal.tree.Node;
import dev.study.drivers.internal.capture.Closure;
import dev.study.drivers.internal.capture.Layout;
import dev.study.grading.internal.GradingBench;
import dev.study.grading.internal.GradingJob;
import dev.study.grading.internal.Rubric;
import dev.study.process.internal.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Sets a worker up for a job, from the job's closure alone. Opening a closure verifies it. */
record Benches(Store store, String worker, int slots, Map<String, String> environment) implements Bench.Opener {
    @Override
    public Bench open(JobFolder job) throws IOException {
        Path shared = Files.exists(TrialJob.file(job)) ? store.closure(job.result()) : GradingJob.closure(job);
        try {
            return open(job, shared, () -> {});
        } catch (StudyException refused) {
            if (refused.code() != StudyException.Code.CUSTODY || Closure.state(shared) != Closure.State.ADDED_TO) {
                throw refused;
            }
            return openCopy(job, shared);
        }
    }

    /** A program that writes beside its script adds to the shared closure. What it added must not be run. */
    private Bench openCopy(JobFolder job, Path shared) throws IOException {
        Path own = Scratch.folder();
        try {
            Path closure = own.resolve("closure");
            Closure.copy(shared, closure);
            return open(job, closure, () -> Scratch.remove(own));
        } catch (IOException | RuntimeException refused) {
            Scratch.remove(own);
            throw refused;
        }
    }

    private Bench open(JobFolder job, Path closure, Runnable afterwards) throws IOException {
        return Files.exists(TrialJob.file(job))
                ? forTrials(job, closure, afterwards)
                : forGrading(job, closure, afterwards);
    }

    private static Runnable both(Runnable first, Runnable second) {
        return () -> {
            first.run();
            second.run();
        };
    }

    private Bench forTrials(JobFolder folder, Path closure, Runnable afterwards) throws IOException {
        TrialJob job = Notes.read(TrialJob.file(folder), TrialJob.class);
        var settings = new Settings(null);
        settings.closure = new Settings.InClosure(closure, null);
        settings.limit = job.limit();
        settings.environment = environment;
        Planned planned = Planned.of(settings);
        try {
            return new TrialBench(planned.plan(), both(planned::close, afterwards), job, store, worker, slots);
        } catch (RuntimeException refused) {
            planned.close();
            throw refused;
        }
    }

    private Bench forGrading(JobFolder folder, Path frozen, Runnable afterwards) throws IOException {
        GradingJob job = Notes.read(GradingJob.file(folder), GradingJob.class);
        Closure closure = Closure.open(frozen);
        Layout layout = closure.layout(frozen);
        Node study = Profiles.apply(Closures.read(layout, closure.profile()), Optional.ofNullable(closure.profile()));
        var graders =
                new Graders(study.json(), () -> study, study.origin().folder(), folder.root(), environment, Map.of());
        try {
            Rubric rubric = Rubric.read(study, graders.kinds());
            PassedVariables.requireSame(graders.passedBy(rubric), environment, folder.result(), job.passed());
            return new GradingBench(rubric, job, both(graders::close, afterwards), slots);
        } catch (RuntimeException refused) {
            graders.close();
            throw refused;
        }
    }
}
