package dev.study.cli.viewer;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Scenario;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import dev.study.grading.Judgment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some trials of one scenario side by side, ready to be shown. */
record ScenarioDetail(int repetition, String id, Map<String, List<String>> fields, List<Card> cards) {
    /** One of the trials, with the grid of its result and the name that it is shown under. */
    record Side(ScenarioGrid grid, TrialId trial, String name) {}

    record ShownJudgment(
            String criterion,
            String verdict,
            @Nullable Double score,
            String detail,
            String reason,
            List<String> references) {}

    /** One goal of one trial. {@code failure} is its cause and message. */
    record Turn(
            String goal,
            ShownText input,
            @Nullable ShownText output,
            @Nullable ShownText failure,
            List<ShownJudgment> judgments) {
        Turn with(ShownText marked) {
            return new Turn(goal, input, marked, failure, judgments);
        }
    }

    /** {@code result} is the key by which the viewer is asked for more of it. {@code failure} is one that is no goal's. */
    record Card(
            String name,
            String result,
            String trial,
            String outcome,
            @Nullable ShownText failure,
            List<Turn> turns,
            List<TrialTimeline.Step> steps,
            List<ShownFile> files) {
        Card with(List<Turn> marked) {
            return new Card(name, result, trial, outcome, failure, marked, steps, files);
        }
    }

    static ScenarioDetail of(int repetition, List<Side> sides, int longest) {
        Side last = sides.get(sides.size() - 1);
        Scenario scenario = last.grid().result().scenario(last.trial());
        return new ScenarioDetail(
                repetition,
                scenario.id(),
                last.grid().fields().of(scenario),
                sides.stream().map(side -> card(side, longest)).toList());
    }

    private static Card card(Side side, int longest) {
        Result result = side.grid().result();
        History history = result.history(side.trial());
        Attempt attempt = history.attempt();
        Scenario declared = result.scenario(side.trial());
        Scenario scenario = attempt == null ? declared : attempt.met(declared);
        VerdictIndex verdicts = side.grid().verdicts();
        Map<String, List<Judgment>> judgments = verdicts == null ? Map.of() : verdicts.byGoal(side.trial(), scenario);
        var allowance = new TextAllowance(longest);
        List<Turn> turns = IntStream.range(0, scenario.goals().size())
                .mapToObj(index -> {
                    Goal goal = scenario.goals().get(index);
                    Observation seen =
                            attempt == null ? null : attempt.observations().get(index);
                    return turn(goal, seen, judgments.getOrDefault(goal.id(), List.of()), allowance);
                })
                .toList();
        // A trial can fail after its last goal.
        Failure late = attempt == null || !attempt.observations().stream().allMatch(Observation::completed)
                ? null
                : attempt.failure();
        Set<String> cited = judgments.values().stream()
                .flatMap(List::stream)
                .flatMap(judgment -> judgment.references().stream())
                .collect(Collectors.toSet());
        return new Card(
                side.name(),
                ResultCatalog.key(result.path()),
                side.trial().toString(),
                result.stages().needs(side.trial()) ? outcome(attempt) : "not needed: its arm had stopped",
                late == null ? null : ShownText.data("failure: " + late.cause(), allowance.take(late.message())),
                turns,
                new TrialTimeline(result, side.trial()).steps(cited, longest),
                attempt == null ? List.of() : ShownFile.of(result, attempt, history.evidence(), longest));
    }

    private static Turn turn(Goal goal, @Nullable Observation seen, List<Judgment> judgments, TextAllowance allowance) {
        Product product = seen == null ? null : seen.product();
        Failure failure = seen == null ? null : seen.failure();
        return new Turn(
                goal.id(),
                ShownText.prose("input", allowance.take(Json.text(goal.input()))),
                product == null
                        ? null
                        : ShownText.prose(
                                product.partial() ? "partial output" : "output",
                                allowance.take(Json.text(product.value()))),
                seen == null || failure == null
                        ? null
                        : ShownText.data(
                                (seen.executed() ? "failure: " : "never ran: ") + failure.cause(),
                                allowance.take(failure.message())),
                judgments.stream()
                        .map(each -> new ShownJudgment(
                                each.criterion(),
                                each.verdict().toString(),
                                each.score(),
                                each.method() + (each.critical() ? ", critical" : ""),
                                allowance.take(each.reason()),
                                each.references()))
                        .toList());
    }

    private static String outcome(@Nullable Attempt attempt) {
        if (attempt == null || !attempt.executed()) {
            return attempt == null ? "not finished" : "never ran";
        }
        return String.format(
                        Locale.ROOT,
                        "%s %,d ms",
                        attempt.completed() ? "completed in" : "failed after",
                        attempt.duration())
                + (attempt.reused() == null
                        ? ""
                        : ", reused from " + attempt.reused().result());
    }

    /** For two cards, with what differs between their outputs marked turn by turn. */
    ScenarioDetail withDifferences() {
        List<Turn> before = new ArrayList<>(cards.get(0).turns());
        List<Turn> after = new ArrayList<>(cards.get(1).turns());
        for (int index = 0; index < Math.min(before.size(), after.size()); index++) {
            ShownText was = before.get(index).output();
            ShownText is = after.get(index).output();
            TextDifferences marked = was == null || is == null
                    ? null
                    : TextDifferences.of(was.text(), is.text()).orElse(null);
            if (was != null && is != null && marked != null) {
                before.set(index, before.get(index).with(was.with(marked.before())));
                after.set(index, after.get(index).with(is.with(marked.after())));
            }
        }
        return new ScenarioDetail(
                repetition,
                id,
                fields,
                List.of(cards.get(0).with(before), cards.get(1).with(after)));
    }
}
