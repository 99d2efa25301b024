package dev.study.report;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.TrialId;
import dev.study.core.result.Call;
import dev.study.core.result.TrialRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a report counts of one trial, with none of its inputs, outputs or evidence. */
record TrialSummary(
        TrialId id,
        @Nullable String cluster,
        Ending ending,
        List<Ending> goals,
        List<Call> calls,
        boolean failedByItself,
        boolean unmetered,
        boolean diverged,
        Attempt.@Nullable Origin reused) {
    record Ending(boolean executed, @Nullable Failure failure) {}

    static TrialSummary of(TrialRecord trial) {
        Attempt attempt = trial.attempt();
        List<Ending> goals = new ArrayList<>(attempt.observations().size());
        for (Observation goal : attempt.observations()) {
            goals.add(new Ending(goal.executed(), goal.failure()));
        }
        return new TrialSummary(
                trial.id(),
                trial.scenario().cluster(),
                new Ending(attempt.executed(), attempt.failure()),
                goals,
                trial.calls(),
                trial.failedByItself(),
                attempt.unmetered(),
                attempt.diverged(),
                attempt.reused());
    }

    boolean completed() {
        return ending.failure() == null;
    }
}
