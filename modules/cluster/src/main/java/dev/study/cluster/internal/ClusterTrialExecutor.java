package dev.study.cluster.internal;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.core.internal.series.SeriesTotals;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ClusterOutputNames;
import dev.study.core.internal.storage.Journal;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a study's trials on a cluster's workers. The study must have been frozen in the shared store. */
public final class ClusterTrialExecutor implements TrialExecutor {
    private final ClusterConnection connection;
    private final RunRequest request;
    private final @Nullable Integer mostAtOnce;
    private @Nullable JobFolder collected;

    /** Without {@code mostAtOnce}, as many trials run at once as the workers have slots. */
    public ClusterTrialExecutor(ClusterConnection connection, RunRequest request, @Nullable Integer mostAtOnce) {
        this.connection = connection;
        this.request = request;
        this.mostAtOnce = mostAtOnce;
    }

    @Override
    public Map<String, ?> host() {
        return Map.of(ClusterOutputNames.HOST_KEY, Json.object().put("concurrency", mostAtOnce));
    }

    @Override
    public boolean run(Journal own, SeriesTotals totals, Function<TrialId, StoredExchanges> recordings)
            throws IOException {
        // Each stage of a run is a job of its own.
        close();
        StudyPlan plan = request.plan();
        JobFolder job = connection.store().newJob(request.result());
        ClusterSeriesJob series;
        try (var merger = new JournalMerger(request.folder())) {
            series = new ClusterSeriesJob(plan, job, totals, recordings, merger, request.control());
            job.create();
            DurableFiles.sync(connection.store().result(request.result()));
            SharedJsonFiles.write(
                    TrialJobSettings.file(job),
                    new TrialJobSettings(
                            plan.fingerprint(),
                            request.result(),
                            UnstoredValueDigests.acrossMachines(plan, request.result()),
                            plan.definition().limit(),
                            request.offline(),
                            mostAtOnce));
            UnmergedJobMarker.note(request.folder(), connection.store(), job);
            int concurrency = requireNonNullElse(mostAtOnce, Integer.MAX_VALUE);
            Optional<StudyException> fault =
                    new BatchDispatcher(connection, job, plan.schedule(), concurrency, series, request.control()).run();
            collected = job;
            if (fault.isPresent()) {
                throw withFix(fault.get());
            }
        } catch (IOException e) {
            throw StudyException.custody(connection.store().unusable(e).getMessage()
                    + "\n  fix: what was written is intact. Mend that, then finish it with study resume "
                    + ShellQuoting.path(request.folder().root().toString()));
        }
        return series.end(request.folder());
    }

    /** Whatever stopped a worker, the result is left unsealed. */
    private StudyException withFix(StudyException fault) {
        String fix = "\n  fix: ";
        String resume = "once that has passed, carry on with study resume "
                + ShellQuoting.path(request.folder().root().toString());
        return fault.getMessage().contains(fix)
                ? fault
                : new StudyException(fault.code(), fault.getMessage() + fix + resume, fault);
    }

    @Override
    public void close() {
        JobFolder job = collected;
        collected = null;
        try {
            if (job != null) {
                UnmergedJobMarker.settle(request.folder(), job, request.control(), connection.notices());
            }
        } catch (IOException e) {
            throw connection.store().unusable(e);
        }
    }
}
