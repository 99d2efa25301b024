package dev.study.cluster.internal;

import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.result.Manifest;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator needs to reach its workers: the shared store and the work queue.
 *
 * @param build the digest of this process's own code, which a worker's must equal
 * @param notices is told what the user should know while waiting
 */
public record ClusterConnection(ClusterStore store, WorkQueue queue, String build, Consumer<String> notices) {
    /** What every cluster that a caller is handed also is. */
    public interface Holder {
        ClusterConnection connection();
    }

    /** Runs a series on the workers. {@code chosen} says that the caller set its concurrency. */
    public TrialExecutor executor(TrialExecutor.RunRequest request, boolean chosen) {
        return new ClusterTrialExecutor(this, request, mostAtOnce(request.plan(), chosen));
    }

    /**
     * The default concurrency suits one machine, so on a cluster the slots decide. Not for a qualification, whose two
     * runs must have the same.
     */
    private static @Nullable Integer mostAtOnce(StudyPlan plan, boolean chosen) {
        Manifest.Definition study = plan.definition();
        boolean bounded = chosen
                || plan.declaration().root().has("concurrency")
                || ConcurrencyGroup.sharedWidth(plan) != plan.usualConcurrency()
                || Set.of("capacity", "quality").contains(study.purpose());
        return bounded ? ConcurrencyGroup.sharedWidth(plan) : null;
    }
}
