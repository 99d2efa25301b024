package dev.study.report;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.TrialId;
import dev.study.core.result.Call;
import dev.study.core.result.TrialRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    /** A trial's {@code goal} is the one that its failure ended, if any, and it is partial when a goal's product is. */
    record Ending(
            @Nullable String goal,
            boolean executed,
            boolean partial,
            @Nullable Failure failure) {}

    static TrialSummary of(TrialRecord trial) {
        Attempt attempt = trial.attempt();
        List<Ending> goals = new ArrayList<>(attempt.observations().size());
        for (Observation goal : attempt.observations()) {
            goals.add(new Ending(
                    goal.goal(),
                    goal.executed(),
                    goal.product() != null && goal.product().partial(),
                    goal.failure()));
        }
        Optional<Ending> failed = goals.stream()
                .filter(goal -> goal.executed() && goal.failure() != null)
                .findFirst();
        return new TrialSummary(
                trial.id(),
                trial.scenario().cluster(),
                new Ending(
                        failed.map(Ending::goal).orElse(null),
                        attempt.executed(),
                        failed.filter(Ending::partial).isPresent(),
                        attempt.failure()),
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
