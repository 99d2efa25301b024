package dev.study.core.internal.series;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.TrialId;
import dev.study.core.meter.Amount;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a series has done and used before this run of it: nothing, unless it is being resumed. */
final class Ledger {
    final BitSet finished = new BitSet();
    final Map<TrialId, Integer> starts = new HashMap<>();
    final AtomicLong productBytes = new AtomicLong();
    final AtomicLong evidenceBytes = new AtomicLong();
    Amount spent = Amount.ZERO;
    long elapsed;
    int failures;

    /** The failure that ended the series, if it had ended before it could be sealed. */
    @Nullable
    Failure ending;

    static Ledger of(Result earlier) {
        var ledger = new Ledger();
        ledger.elapsed = earlier.elapsed();
        boolean stopsOnFailure = earlier.manifest().definition().onFailure().equals("stop");
        List<TrialId> trials = earlier.trials();
        for (int index = 0; index < trials.size(); index++) {
            History history = earlier.history(trials.get(index));
            for (Call call : history.distinctCalls()) {
                if (call.admission().source().chargesSeries()) {
                    ledger.spent = ledger.spent.plus(call.charged());
                }
            }
            Attempt attempt = history.attempt();
            if (attempt != null) {
                ledger.finished.set(index);
                ledger.add(attempt, history.evidence(), stopsOnFailure);
            } else if (history.starts() > 0) {
                ledger.starts.put(trials.get(index), history.starts());
            }
        }
        return ledger;
    }

    private void add(Attempt attempt, List<Evidence> evidence, boolean stopsOnFailure) {
        Failure failure = attempt.failure();
        failures += failure == null ? 0 : 1;
        if (attempt.reused() != null) {
            return;
        }
        boolean seriesLimit =
                failure != null && failure.stop() != null && failure.stop().ofSeries();
        if (ending == null && (stopsOnFailure || seriesLimit || !attempt.executed())) {
            ending = failure;
        }
        for (Observation observation : attempt.observations()) {
            if (observation.product() != null) {
                productBytes.addAndGet(Allowance.size(observation.product().value()));
            }
        }
        evidence.forEach(row -> evidenceBytes.addAndGet(Allowance.size(row.value())));
        attempt.files().forEach(file -> evidenceBytes.addAndGet(file.bytes()));
    }

    int starts(TrialId trial) {
        return starts.getOrDefault(trial, 0);
    }
}
