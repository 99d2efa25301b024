package dev.study.core.internal.series;

import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.Recording;
import dev.study.core.result.Call;
import java.util.Map;
import java.util.function.Function;

/** Runs trials on this process's threads. */
final class LocalCrew implements Crew {
    private final Call call;
    private final StartedDrivers drivers;

    LocalCrew(Call call) {
        this.call = call;
        int concurrency = call.plan().definition().concurrency();
        drivers = new StartedDrivers(
                call.plan(),
                new Driver.Run(
                        call.offline(),
                        concurrency,
                        call.control(),
                        call.folder().root()));
    }

    @Override
    public Map<String, ?> host() {
        return StartedDrivers.host(call.plan());
    }

    @Override
    public boolean run(Journal journal, Ledger ledger, Function<TrialId, Recording> recordings) {
        return new Series(call.plan(), journal, ledger, recordings, call.control()).run();
    }

    @Override
    public void close() {
        drivers.close();
    }
}
