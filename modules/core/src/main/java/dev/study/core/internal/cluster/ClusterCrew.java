package dev.study.core.internal.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.driver.Recording;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellWords;
import dev.study.core.internal.plan.Plan;
import dev.study.core.internal.plan.UnstoredValues;
import dev.study.core.internal.series.Crew;
import dev.study.core.internal.series.Ledger;
import dev.study.core.result.Call;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has a cluster's workers run the trials, of a study that has been frozen in the store. */
public final class ClusterCrew implements Crew {
    /** The key in a manifest's {@code host}. */
    public static final String HOST = "cluster";

    private final Site site;
    private final Call call;
    private final @Nullable Integer mostAtOnce;
    private @Nullable JobFolder collected;

    /** Without {@code mostAtOnce}, as many trials run at once as the workers have slots. */
    public ClusterCrew(Site site, Call call, @Nullable Integer mostAtOnce) {
        this.site = site;
        this.call = call;
        this.mostAtOnce = mostAtOnce;
    }

    @Override
    public Map<String, ?> host() {
        return Map.of(HOST, Json.object().put("concurrency", mostAtOnce));
    }

    @Override
    public boolean run(Journal own, Ledger ledger, Function<TrialId, Recording> recordings) throws IOException {
        Plan plan = call.plan();
        JobFolder job = site.store().newJob(call.result());
        ClusterSeries series;
        try (var intake = new Intake(call.folder())) {
            series = new ClusterSeries(plan, job, ledger, recordings, intake, call.control());
            job.create();
            Disk.sync(site.store().result(call.result()));
            Notes.write(
                    TrialJob.file(job),
                    new TrialJob(
                            plan.fingerprint(),
                            call.result(),
                            UnstoredValues.acrossMachines(plan, call.result()),
                            plan.definition().limit(),
                            call.offline(),
                            mostAtOnce));
            Outstanding.note(call.folder(), site.store(), job);
            int lanes = requireNonNullElse(mostAtOnce, Integer.MAX_VALUE);
            Optional<StudyException> fault =
                    new Dispatcher(site, job, plan.schedule(), lanes, series, call.control()).run();
            collected = job;
            if (fault.isPresent()) {
                throw fault.get();
            }
        } catch (IOException e) {
            throw StudyException.custody(site.store().unusable(e).getMessage()
                    + "\n  fix: what was written is intact. Mend that, then finish it with study resume "
                    + ShellWords.path(call.folder().root().toString()));
        }
        return series.end(call.folder());
    }

    @Override
    public void close() {
        JobFolder job = collected;
        collected = null;
        try {
            if (job != null) {
                Outstanding.settle(call.folder(), job, call.control(), site.notices());
            }
        } catch (IOException e) {
            throw site.store().unusable(e);
        }
    }
}
