package dev.study.cli.viewer;

import static java.util.Objects.requireNonNull;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Verdict;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A result as a table of scenarios by arms, read a row at a time. Without a grading, its cells show the trials'
 * progress.
 */
final class ScenarioGrid {
    static final String DISAGREE = "disagree";
    private static final int PAGE = 25;
    private static final int EXCERPT = 160;

    private final Result result;
    private final Schedule schedule;
    private final @Nullable VerdictIndex verdicts;

    /** {@code counts} are by state, such as {@code achieved}; {@code output} is the first repetition's last. */
    record Cell(Map<String, Integer> counts, String output) {}

    /** {@code tags} are the filters that it passes. */
    record Row(int ordinal, String id, String input, List<String> tags, List<Cell> cells) {}

    /** {@code next} is the ordinal that the next page starts at, or 0 on the last. */
    record Rows(List<Row> rows, int next) {}

    /** What the page's script needs to draw it. */
    record Shape(List<String> arms, int repetitions, boolean graded, int page) {}

    ScenarioGrid(Result result, @Nullable Grading grading) {
        this.result = result;
        this.schedule = result.manifest().definition().schedule();
        this.verdicts = grading == null ? null : new VerdictIndex(schedule, grading);
    }

    Shape shape(int repetitions) {
        List<String> arms = result.manifest().definition().arms().stream()
                .map(arm -> arm.name())
                .toList();
        return new Shape(arms, repetitions, verdicts != null, PAGE);
    }

    /** From the scenario {@code from} on, those that have the tag and hold the text. Either may be empty. */
    Rows rows(int from, String tag, String text) {
        String sought = text.strip().toLowerCase(Locale.ROOT);
        List<Row> rows = new ArrayList<>();
        for (int scenario = Math.max(1, from); scenario <= schedule.scenarios(); scenario++) {
            if ((tag.isEmpty() || tags(scenario).contains(tag)) && (sought.isEmpty() || holds(scenario, sought))) {
                if (rows.size() == PAGE) {
                    return new Rows(rows, scenario);
                }
                rows.add(row(scenario));
            }
        }
        return new Rows(rows, 0);
    }

    Row row(int scenario) {
        Scenario first = result.scenario(new TrialId(1, scenario, 1));
        List<Cell> cells = IntStream.rangeClosed(1, schedule.arms())
                .mapToObj(arm -> cell(scenario, arm))
                .toList();
        String input = Json.text(first.goals().get(0).input());
        return new Row(
                scenario, Text.shorten(first.id(), EXCERPT), Text.shorten(input, EXCERPT), tags(scenario), cells);
    }

    private Cell cell(int scenario, int arm) {
        String output = outputs(new TrialId(1, scenario, arm)).reduce("", (earlier, later) -> later);
        return new Cell(counts(scenario, arm), Text.shorten(output, EXCERPT));
    }

    List<String> tags(int scenario) {
        Set<String> tags = new LinkedHashSet<>();
        for (int arm = 1; arm <= schedule.arms(); arm++) {
            tags.addAll(counts(scenario, arm).keySet());
        }
        if (verdicts != null && verdicts.disagree(scenario)) {
            tags.add(DISAGREE);
        }
        return List.copyOf(tags);
    }

    /** The one of a graded scenario's tags that tells the most. */
    String kind(int scenario) {
        VerdictIndex graded = requireNonNull(verdicts);
        if (graded.disagree(scenario)) {
            return DISAGREE;
        }
        if (graded.any(scenario, Verdict.UNKNOWN)) {
            return Verdict.UNKNOWN.toString();
        }
        return (graded.any(scenario, Verdict.UNSUCCESSFUL) ? Verdict.UNSUCCESSFUL : Verdict.ACHIEVED).toString();
    }

    private Map<String, Integer> counts(int scenario, int arm) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        if (verdicts != null) {
            for (Verdict verdict : Verdict.values()) {
                int count = verdicts.count(scenario, arm, verdict);
                if (count > 0) {
                    counts.put(verdict.toString(), count);
                }
            }
            return counts;
        }
        for (int repetition = 1; repetition <= schedule.repetitions(); repetition++) {
            String state = result.attempt(new TrialId(repetition, scenario, arm))
                    .map(attempt -> attempt.completed() ? "completed" : "failed")
                    .orElse("pending");
            counts.merge(state, 1, Integer::sum);
        }
        return counts;
    }

    private boolean holds(int scenario, String sought) {
        Predicate<String> found = text -> text.toLowerCase(Locale.ROOT).contains(sought);
        for (int repetition = 1; repetition <= schedule.repetitions(); repetition++) {
            Scenario asked = result.scenario(new TrialId(repetition, scenario, 1));
            if (found.test(asked.id())
                    || asked.goals().stream().anyMatch(goal -> found.test(Json.text(goal.input())))) {
                return true;
            }
            for (int arm = 1; arm <= schedule.arms(); arm++) {
                var trial = new TrialId(repetition, scenario, arm);
                if (outputs(trial).anyMatch(found) || failure(trial).anyMatch(found)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Stream<String> outputs(TrialId trial) {
        return result.attempt(trial).stream()
                .flatMap(attempt -> attempt.observations().stream())
                .flatMap(goal -> Stream.ofNullable(goal.product()))
                .map(product -> Json.text(product.value()));
    }

    private Stream<String> failure(TrialId trial) {
        return result.attempt(trial).map(Attempt::failure).map(Failure::message).stream();
    }

    /** One repetition of a scenario in every arm, with no text longer than {@code longest}. */
    SideBySideTrials sideBySide(int scenario, int repetition, int longest) {
        return SideBySideTrials.of(
                result, scenario, repetition, longest, trial -> verdicts == null ? List.of() : verdicts.of(trial));
    }
}
