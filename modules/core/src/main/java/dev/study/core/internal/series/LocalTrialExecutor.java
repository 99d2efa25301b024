package dev.study.core.internal.series;

import dev.study.core.TrialId;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.plan.ConcurrencyGroup;
import dev.study.core.internal.storage.Journal;
import java.util.Map;
import java.util.function.Function;

/** Runs trials on this process's threads. */
final class LocalTrialExecutor implements TrialExecutor {
    private final RunRequest request;
    private final StartedDrivers drivers;

    LocalTrialExecutor(RunRequest request) {
        this.request = request;
        int concurrency = ConcurrencyGroup.sharedWidth(request.plan());
        drivers = new StartedDrivers(
                request.plan(),
                new Driver.RunContext(
                        request.offline(),
                        concurrency,
                        request.control(),
                        request.folder().root()));
    }

    @Override
    public Map<String, ?> host() {
        return StartedDrivers.host(request.plan());
    }

    @Override
    public boolean run(Journal journal, SeriesTotals totals, Function<TrialId, StoredExchanges> recordings) {
        return new LocalSeriesRunner(
                        request.plan(), request.folder().root(), journal, totals, recordings, request.control())
                .run();
    }

    @Override
    public void close() {
        drivers.close();
    }
}
