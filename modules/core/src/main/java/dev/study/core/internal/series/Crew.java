package dev.study.core.internal.series;

import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.driver.Recording;
import dev.study.core.internal.plan.Plan;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

/** Whoever runs a series' trials: this process's threads, or a cluster's workers. */
public interface Crew extends AutoCloseable {
    Failure CANCELLED = Failure.of(Cause.INTERRUPTED, "the run was interrupted");

    Maker LOCAL = LocalCrew::new;

    /** The run that a crew is wanted for. A new result's folder does not exist yet. */
    record Call(Plan plan, String result, ResultFolder folder, boolean offline, Control control) {}

    /** Gets a crew ready, or throws {@link StudyException} to refuse the run. */
    interface Maker {
        Crew start(Call call);
    }

    /** Facts for the manifest's {@code host}. */
    Map<String, ?> host();

    /** Runs the trials that the ledger has not finished. Returns whether every trial now has its attempt. */
    boolean run(Journal journal, Ledger ledger, Function<TrialId, Recording> recordings) throws IOException;

    /** Makes the drivers' last checks, the first time. Throws {@link StudyException} to leave the result unsealed. */
    @Override
    void close();
}
