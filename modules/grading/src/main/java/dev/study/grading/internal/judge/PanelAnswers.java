package dev.study.grading.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Reads a panel's answers, and the calls that they cost, from the stored judgings.
 *
 * @param attempts at the same queries, the oldest first. The last has copied every answer of those before it
 * @param atLooks the judgings of the same run that first paid for some of those answers
 */
record PanelAnswers(List<Result> attempts, List<Result> atLooks) {
    Result last() {
        return attempts.get(attempts.size() - 1);
    }

    /** Each judge's opinion of a query, by the judge's name. */
    Map<String, JudgeOpinion> of(int query) {
        Map<String, JudgeOpinion> opinions = new LinkedHashMap<>();
        List<Manifest.Arm> judges = last().manifest().definition().arms();
        for (int judge = 1; judge <= judges.size(); judge++) {
            Observation seen = last().attempt(new TrialId(1, query, judge))
                    .orElseThrow()
                    .observations()
                    .get(0);
            opinions.put(judges.get(judge - 1).name(), opinion(seen));
        }
        return opinions;
    }

    private static JudgeOpinion opinion(Observation seen) {
        Failure failure = seen.failure();
        Product product = seen.product();
        if (failure == null) {
            return Json.MAPPER.treeToValue(requireNonNull(product).value(), JudgeOpinion.class);
        }
        return JudgeOpinion.none("the judge gave no answer (" + failure.cause() + "): " + failure.message()
                + (product == null ? "" : "; its reply so far: " + Json.text(product.value())));
    }

    /** Hands over each request once, with the number of its query, leaving out the judgings named in {@code known}. */
    void forEachCall(Set<String> known, BiConsumer<Integer, Call> reader) {
        for (Result attempt : attempts) {
            for (TrialId trial : known.contains(attempt.id()) ? List.<TrialId>of() : attempt.trials()) {
                (attempt.equals(attempts.get(0)) ? asFirstPaid(attempt, trial) : attempt.history(trial))
                        .distinctCalls().stream()
                                .filter(call -> attempt.equals(attempts.get(0))
                                        || call.admission().source() != Source.REUSE)
                                .forEach(call -> reader.accept(trial.scenario(), call));
            }
        }
    }

    /** An answer that was copied from a look is no saving: this run paid for it. */
    private History asFirstPaid(Result judging, TrialId trial) {
        History own = judging.history(trial);
        Attempt.Origin origin = own.attempt() == null ? null : own.attempt().reused();
        return origin == null
                ? own
                : atLooks.stream()
                        .filter(look -> look.id().equals(origin.result()))
                        .findAny()
                        .map(look -> look.history(origin.trial()))
                        .orElse(own);
    }

    /** Whether asking again may answer more: a provider or the budget left some, or limits that have changed since. */
    boolean incompleteUnder(StudyPlan plan) {
        return shortfall().isPresent()
                || last().trials().stream()
                        .map(trial -> last().attempt(trial).orElseThrow())
                        .anyMatch(attempt -> attempt.failure() != null
                                && !attempt.key().equals(plan.key(attempt.trial(), last().scenario(attempt.trial()))));
    }

    /** Why some queries have no answer that asking again might get, if some do not. */
    Optional<StudyException> shortfall() {
        return shortfall("the judges", "judge");
    }

    /** The same, of {@code who} was asked. The command {@code verb} asks again. */
    Optional<StudyException> shortfall(String who, String verb) {
        List<Failure> lost = last().trials().stream()
                .map(trial -> last().attempt(trial).orElseThrow())
                .filter(attempt -> attempt.failure() != null
                        && (!attempt.executed() || !attempt.failure().armsOwn()))
                .map(attempt -> requireNonNull(attempt.failure()))
                .toList();
        return lost.stream()
                .max(Comparator.comparing(failure -> failure.stop() != null))
                .map(failure -> {
                    StudyException.Code code = failure.stop() == null
                            ? StudyException.Code.FAULT
                            : failure.cause() == Cause.DEADLINE
                                    ? StudyException.Code.DEADLINE
                                    : StudyException.Code.CAPACITY;
                    String message = "%s left %s of %d unanswered: %s\n  fix: %s%s again, which asks only those"
                            .formatted(
                                    who,
                                    Text.count(lost.size(), "question"),
                                    last().trials().size(),
                                    failure.message(),
                                    failure.stop() == null
                                            ? ""
                                            : "set or raise judging.bounds.series in the rubric and ",
                                    verb);
                    return new StudyException(code, message, null);
                });
    }
}
