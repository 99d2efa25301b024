package dev.study.grading.internal.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.driver.ConversationHistory;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Amount;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Has a panel of model judges say which of two arms gave the better output for each scenario's last goal, in both
 * orders.
 */
public final class PairwiseJudging {
    /** What became of one pair of outputs. */
    public enum Outcome {
        BASELINE,
        ARM,
        /** The judges called it a tie. */
        TIE,
        /** The answer changed with the order, or from one judge to another. It is no preference. */
        FLIP,
        /** A goal failed, or a judge's reply decided nothing. */
        UNKNOWN
    }

    /**
     * @param outcomes by the baseline's trial, in the order of the schedule
     * @param spent what the meter counted
     * @param priced whether that holds the cost of every call
     * @param judging the folder that holds the judges' replies
     */
    public record Done(
            Map<TrialId, Outcome> outcomes,
            Amount spent,
            boolean priced,
            Path judging,
            Optional<StudyException> shortfall) {}

    private PairwiseJudging() {}

    /** The arms are positions from 1. Gives nothing when it was interrupted. */
    public static Optional<Done> run(JudgeRun judgeRun, int baseline, int arm, String question) {
        Result result = judgeRun.result();
        Map<TrialId, Outcome> outcomes = new LinkedHashMap<>();
        List<TrialId> asked = new ArrayList<>();
        UnaryOperator<TrialId> rival = trial -> new TrialId(trial.repetition(), trial.scenario(), arm);
        for (TrialId trial : result.trials()) {
            if (trial.arm() == baseline && result.stages().needs(rival.apply(trial))) {
                outcomes.put(trial, Outcome.UNKNOWN);
                if (last(result, trial).completed()
                        && last(result, rival.apply(trial)).completed()) {
                    asked.add(trial);
                }
            }
        }
        if (asked.isEmpty()) {
            throw StudyException.evidence("no scenario has an output from both arms, so there is nothing to compare");
        }
        JudgeRun.Queries queries = taker -> asked.forEach(trial -> {
            TrialId other = rival.apply(trial);
            taker.accept(judgeRun.id(trial, "first"), query(result, question, trial, other));
            taker.accept(judgeRun.id(other, "first"), query(result, question, other, trial));
        });
        return judgeRun.ask("prefer", queries, answers -> {
            for (int i = 0; i < asked.size(); i++) {
                outcomes.put(
                        asked.get(i),
                        outcome(
                                answers.of(2 * i + 1).values(),
                                answers.of(2 * i + 2).values()));
            }
            return new Done(
                    outcomes,
                    StoredJudgings.spent(answers.attempts()),
                    priced(answers.attempts()),
                    answers.last().path(),
                    answers.shortfall());
        });
    }

    private static boolean priced(List<Result> judgings) {
        return judgings.stream()
                .flatMap(judging -> judging.trials().stream().map(judging::history))
                .flatMap(history -> history.distinctCalls().stream())
                .filter(call -> call.admission().source().chargesSeries())
                .allMatch(call -> call.admission().priced() || call.usage().usd() != null);
    }

    private static Observation last(Result result, TrialId trial) {
        List<Observation> goals = result.attempt(trial).orElseThrow().observations();
        return goals.get(goals.size() - 1);
    }

    private static JsonNode conversation(TrialRecord trial) {
        return ConversationHistory.of(trial.scenario().goals(), trial.attempt().observations());
    }

    private static JudgeQuery query(Result result, String question, TrialId first, TrialId second) {
        List<Goal> goals = result.scenario(first).goals();
        // A simulated user asks each arm something else, so their last answers alone cannot be compared.
        boolean simulated = result.manifest().identity().containsKey(SimulatedUser.KEY);
        Function<TrialId, String> output = trial -> Json.text(
                simulated
                        ? conversation(result.trial(trial))
                        : requireNonNull(last(result, trial).product()).value());
        return new JudgeQuery(
                JudgeQuery.Form.PREFERENCE,
                question,
                List.of(
                        new JudgeQuery.Part(
                                "input", Json.text(goals.get(goals.size() - 1).input())),
                        new JudgeQuery.Part("first-output", output.apply(first)),
                        new JudgeQuery.Part("second-output", output.apply(second))));
    }

    private static Outcome outcome(Collection<JudgeOpinion> baselineFirst, Collection<JudgeOpinion> armFirst) {
        Set<Outcome> said = Stream.concat(
                        baselineFirst.stream().map(opinion -> winner(opinion, Outcome.BASELINE, Outcome.ARM)),
                        armFirst.stream().map(opinion -> winner(opinion, Outcome.ARM, Outcome.BASELINE)))
                .collect(Collectors.toSet());
        if (said.contains(Outcome.UNKNOWN)) {
            return Outcome.UNKNOWN;
        }
        return said.size() == 1 ? said.iterator().next() : Outcome.FLIP;
    }

    private static Outcome winner(JudgeOpinion opinion, Outcome first, Outcome second) {
        return switch (requireNonNullElse(opinion.answer(), "")) {
            case JudgeQuery.FIRST -> first;
            case JudgeQuery.SECOND -> second;
            case JudgeQuery.TIE -> Outcome.TIE;
            default -> Outcome.UNKNOWN;
        };
    }
}
