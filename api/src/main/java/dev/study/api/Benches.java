package dev.study.api;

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
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;

/** Sets a worker up for a job, from the job's closure alone. Opening a closure verifies it. */
record Benches(Store store, String worker, int slots, Map<String, String> environment) implements Bench.Opener {
    @Override
    public Bench open(JobFolder job) throws IOException {
        return Files.exists(TrialJob.file(job)) ? forTrials(job) : forGrading(job);
    }

    private Bench forTrials(JobFolder folder) throws IOException {
        TrialJob job = Notes.read(TrialJob.file(folder), TrialJob.class);
        var settings = new Settings(null);
        settings.closure = new Settings.InClosure(store.closure(folder.result()), null);
        settings.limit = job.limit();
        settings.environment = environment;
        Planned planned = Planned.of(settings);
        try {
            return new TrialBench(planned.plan(), planned::close, job, store, worker, slots);
        } catch (RuntimeException refused) {
            planned.close();
            throw refused;
        }
    }

    private Bench forGrading(JobFolder folder) throws IOException {
        GradingJob job = Notes.read(GradingJob.file(folder), GradingJob.class);
        Closure closure = Closure.open(GradingJob.closure(folder));
        Layout layout = closure.layout(GradingJob.closure(folder));
        Node study = Profiles.apply(Closures.read(layout, closure.profile()), Optional.ofNullable(closure.profile()));
        var graders =
                new Graders(study.json(), () -> study, study.origin().folder(), folder.root(), environment, Map.of());
        try {
            Rubric rubric = Rubric.read(study, graders.kinds());
            PassedVariables.requireSame(graders.passedBy(rubric), environment, job.passed());
            return new GradingBench(rubric, job, graders::close, slots);
        } catch (RuntimeException refused) {
            graders.close();
            throw refused;
        }
    }
}
