package dev.study.core.result;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.Stop;
import dev.study.core.TrialId;
import dev.study.core.meter.Source;
import java.util.List;
import java.util.function.Supplier;

/**
 * One trial of a result.
 *
 * @param scenario with the goals that a simulated user wrote in this trial
 * @param evidence that of the start which supplied the attempt; {@code r1-s1-a1/evidence#1} cites the first
 * @param calls those of every start, each once: a reply that a resumed trial was fed again is left out
 * @param exchanges reads the recorded exchanges of the start which supplied the attempt, in the order they were asked
 */
public record TrialRecord(
        TrialId id,
        String arm,
        Scenario scenario,
        Attempt attempt,
        List<Evidence> evidence,
        List<Call> calls,
        Supplier<List<Exchange>> exchanges) {

    /** The calls without those of a simulated user, and Study's checks of a provider. */
    public List<Call> armsCalls() {
        return calls.stream()
                .filter(call ->
                        call.admission().role() != Role.USER && call.admission().source() != Source.CHECK)
                .toList();
    }

    /**
     * Whether the trial ran and ended in a failure that its arm alone brought about. Lost replies count against an arm's
     * limits, so a limit that a provider's errors helped to use up says nothing sure about the arm. Nor does one
     * model request that ran out of time: a provider that hangs looks just the same.
     */
    public boolean failedByItself() {
        Failure failure = attempt.failure();
        if (!attempt.executed() || failure == null || !failure.armsOwn()) {
            return false;
        }
        Stop stop = failure.stop();
        if (stop != null
                && stop.id().equals("Request duration")
                && calls.stream().anyMatch(TrialRecord::lateModelCall)) {
            return false;
        }
        return stop == null
                || !stop.layer().equals("scope")
                || armsCalls().stream().noneMatch(call -> call.lostByProvider() && countsToward(stop.id(), call));
    }

    private static boolean lateModelCall(Call call) {
        Failure failure = call.settlement() == null ? null : call.settlement().failure();
        return failure != null
                && failure.cause() == Cause.DEADLINE
                && call.usage().call() != null;
    }

    private boolean countsToward(String limit, Call call) {
        boolean inScope = limit.startsWith("Trial ")
                || (limit.startsWith("Goal ")
                        && attempt.observations().stream()
                                .anyMatch(goal -> !goal.completed()
                                        && goal.goal().equals(call.admission().goal())));
        return inScope
                && switch (limit.substring(limit.indexOf(' ') + 1)) {
                    case "calls", "duration", "bytes" -> true;
                    case "tokens", "usd" -> call.charged().tokens() > 0;
                    default -> false;
                };
    }
}
