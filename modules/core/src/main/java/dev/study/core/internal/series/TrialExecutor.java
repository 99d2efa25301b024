package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.ResultFolder;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

/** Runs a series' trials, on this process's threads or on a cluster's workers. */
public interface TrialExecutor extends AutoCloseable {
    Failure CANCELLED = Failure.of(Cause.INTERRUPTED, "the run was interrupted");

    Factory LOCAL = LocalTrialExecutor::new;

    /** The run that an executor is needed for. A new result's folder does not exist yet. */
    record RunRequest(StudyPlan plan, String result, ResultFolder folder, boolean offline, Control control) {}

    /** Starts an executor, or throws {@link StudyException} to refuse the run. */
    interface Factory {
        TrialExecutor start(RunRequest request);
    }

    /** Facts for the manifest's {@code host}. */
    Map<String, ?> host();

    /** Runs the trials that the totals do not count as finished. Returns whether every trial now has its attempt. */
    boolean run(Journal journal, SeriesTotals totals, Function<TrialId, StoredExchanges> recordings) throws IOException;

    /** Makes the drivers' last checks, the first time. Throws {@link StudyException} to leave the result unsealed. */
    @Override
    void close();
}
