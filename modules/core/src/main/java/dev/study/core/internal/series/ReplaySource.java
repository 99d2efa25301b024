package dev.study.core.internal.series;

import dev.study.core.Exchange;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.ReplayedTrial;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.meter.Source;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Supplies each trial with the exchanges of its counterpart in a recorded result: the trial of the same repetition,
 * scenario id and arm name. So a sample of a study, or one whose arms have moved, replays too.
 */
public final class ReplaySource {
    private final Result source;
    private final Map<String, Integer> prefix;
    private final boolean offline;
    private final Map<String, Integer> scenarios = new HashMap<>();
    private final List<String> arms;

    public ReplaySource(Result source, Map<String, Integer> prefix, boolean offline) {
        this.source = source;
        this.prefix = prefix;
        this.offline = offline;
        if (!source.recorded()) {
            throw StudyException.evidence(source.path() + " ran with record: false, so there is nothing to replay");
        }
        Manifest.Definition recorded = source.manifest().definition();
        arms = recorded.arms().stream().map(Manifest.Arm::name).toList();
        for (int ordinal = 1; ordinal <= recorded.scenarios(); ordinal++) {
            scenarios.put(source.scenario(new TrialId(1, ordinal, 1)).id(), ordinal);
        }
    }

    /** Refuses a prefix that the plan or the recording cannot honour. */
    void check(StudyPlan plan) {
        prefix.forEach((name, length) -> {
            TrialId trial = TrialId.parse(name);
            if (plan.schedule().indexOf(trial) < 0) {
                throw StudyException.config("--prefix names " + trial + ", which is not in the schedule");
            }
            int recorded = exchanges(plan, trial).size();
            if (length < 0 || length > recorded) {
                throw StudyException.config("--prefix asks for %d exchanges of %s, and the recording has %d"
                        .formatted(length, trial, recorded));
            }
        });
    }

    public Manifest.Replay describe() {
        return new Manifest.Replay(source.id(), source.seal(), prefix, offline);
    }

    Path path() {
        return source.path();
    }

    boolean offline() {
        return offline;
    }

    StoredExchanges recording(StudyPlan plan, TrialId trial) {
        List<Exchange> all = exchanges(plan, trial);
        if (!offline && prefix.isEmpty()) {
            return StoredExchanges.NONE.withSpare(all, Source.REPLAY);
        }
        Integer length = prefix.get(trial.toString());
        return new StoredExchanges(List.of(), length == null ? all : all.subList(0, length), !offline && length != null)
                .replaying(counterpart(plan, trial)
                        .filter(other -> sameKey(plan, trial, other))
                        .map(other -> new ReplayedTrial(
                                source.history(other).evidence(),
                                source.path().toAbsolutePath().toString())));
    }

    private boolean sameKey(StudyPlan plan, TrialId trial, TrialId other) {
        return source.attempt(other)
                .filter(attempt ->
                        attempt.key().equals(plan.key(trial, plan.scenarios().get(trial))))
                .isPresent();
    }

    private List<Exchange> exchanges(StudyPlan plan, TrialId trial) {
        return counterpart(plan, trial)
                .map(other -> source.exchanges(other, source.history(other).starts()))
                .orElse(List.of());
    }

    private Optional<TrialId> counterpart(StudyPlan plan, TrialId trial) {
        Integer scenario = scenarios.get(plan.scenarios().get(trial).id());
        int arm = arms.indexOf(plan.arm(trial).name()) + 1;
        if (scenario == null) {
            return Optional.empty();
        }
        var counterpart = new TrialId(trial.repetition(), scenario, arm > 0 ? arm : trial.arm());
        return Optional.of(counterpart).filter(source::scheduled);
    }
}
