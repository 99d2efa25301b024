package dev.study.cli.viewer;

import dev.study.core.Attempt;
import dev.study.core.Cause;
import dev.study.core.Observation;
import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result as a grid of scenarios by arms. Without a grading, its cells show the trials' progress. */
final class ScenarioGrid extends Grid {
    static final String DISAGREE = "disagree";
    private static final String NOT_NEEDED = "unneeded";
    private static final int EXCERPT = 160;

    /** The tags that tell the most come first. */
    private static final List<String> TELLING = List.of(DISAGREE, "unsuccessful", "failed", "unknown", "running");

    private final Result result;
    private final Schedule schedule;
    private final List<String> arms;
    private final DatasetFields fields;
    private final @Nullable VerdictIndex verdicts;

    ScenarioGrid(Result result, @Nullable Grading grading) {
        this.result = result;
        this.schedule = result.manifest().definition().schedule();
        this.arms = result.manifest().definition().arms().stream()
                .map(Manifest.Arm::name)
                .toList();
        this.fields = new DatasetFields(result, grading == null ? List.of() : grading.by());
        this.verdicts = grading == null ? null : new VerdictIndex(schedule, grading);
    }

    Result result() {
        return result;
    }

    List<String> arms() {
        return arms;
    }

    DatasetFields fields() {
        return fields;
    }

    @Nullable
    VerdictIndex verdicts() {
        return verdicts;
    }

    Shape shape(Collection<Cause> causes) {
        return new Shape(
                verdicts == null ? "progress" : "verdicts",
                arms,
                verdicts == null ? List.of() : verdicts.criteria(),
                causes.stream().map(Cause::toString).toList(),
                fields.names(),
                schedule.repetitions(),
                stoppedEarly(),
                PAGE);
    }

    @Override
    int size() {
        return schedule.scenarios();
    }

    @Override
    boolean passes(int scenario, GridFilter filter) {
        if (!needed(scenario) && !filter.tag().equals(NOT_NEEDED)) {
            return false;
        }
        if (!filter.tag().isEmpty() || !filter.criterion().isEmpty()) {
            Map<String, Integer> tags = view(scenario, filter.criterion()).tags();
            if (filter.tag().isEmpty() ? tags.isEmpty() : !tags.containsKey(filter.tag())) {
                return false;
            }
        }
        if (!filter.failure().isEmpty()) {
            Map<String, Integer> failures = failures(scenario);
            if (filter.failure().equals(GridFilter.ANY_FAILURE)
                    ? failures.isEmpty()
                    : !failures.containsKey(filter.failure())) {
                return false;
            }
        }
        return holds(scenario, filter);
    }

    /** False for a scenario that every arm had stopped before. */
    boolean needed(int scenario) {
        return !stoppedEarly() || trials(scenario).anyMatch(result.stages()::needs);
    }

    private boolean stoppedEarly() {
        return result.trials().size() < schedule.size();
    }

    /** Whether a scenario has the filter's field and text. */
    boolean holds(int scenario, GridFilter filter) {
        return (!filter.asksForField() || filter.acceptsField(DatasetFields.values(first(scenario), filter.field())))
                && (filter.text().isEmpty() || texts(scenario).anyMatch(filter::foundIn));
    }

    @Override
    Row row(int scenario) {
        Scenario first = first(scenario);
        Map<String, View> views = new LinkedHashMap<>(Map.of(WHOLE_SCORE, view(scenario, WHOLE_SCORE)));
        if (verdicts != null && verdicts.criteria().size() > 1) {
            verdicts.criteria(scenario).forEach(criterion -> views.put(criterion, view(scenario, criterion)));
        }
        int repetition = telling(scenario);
        List<String> outputs = IntStream.rangeClosed(1, schedule.arms())
                .mapToObj(arm -> excerpt(new TrialId(repetition, scenario, arm)))
                .toList();
        return row(scenario, first, "", outputs, views, failures(scenario));
    }

    /** A row about a scenario, for this grid or another. */
    static Row row(
            int ordinal,
            Scenario first,
            String note,
            List<String> outputs,
            Map<String, View> views,
            Map<String, Integer> failures) {
        String input = Text.shorten(Json.text(first.goals().get(0).input()), EXCERPT);
        return new Row(ordinal, Text.shorten(first.id(), EXCERPT), note, input, outputs, views, failures);
    }

    Scenario first(int scenario) {
        return result.scenario(new TrialId(1, scenario, 1));
    }

    String excerpt(TrialId trial) {
        return Text.shorten(said(trial).reduce("", (earlier, later) -> later), EXCERPT);
    }

    /** The repetition that is most worth opening. */
    int telling(int scenario) {
        Map<String, Integer> tags = view(scenario, WHOLE_SCORE).tags();
        return TELLING.stream()
                .filter(tags::containsKey)
                .findFirst()
                .map(tags::get)
                .orElse(1);
    }

    View view(int scenario, String criterion) {
        Map<String, Integer> tags = new LinkedHashMap<>();
        List<Integer> differing = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        for (int arm = 1; arm <= schedule.arms(); arm++) {
            List<TrialId> trials = repetitionsOf(scenario, arm);
            cells.add(cell(trials, criterion));
            for (TrialId trial : trials) {
                Cell alone = trials.size() == 1 ? cells.get(arm - 1) : cell(List.of(trial), criterion);
                alone.counts().keySet().forEach(state -> tags.merge(state, trial.repetition(), Math::min));
            }
        }
        if (verdicts != null) {
            for (int repetition = 1; repetition <= schedule.repetitions(); repetition++) {
                if (verdicts.disagree(scenario, repetition, repetition, criterion)) {
                    differing.add(repetition);
                }
            }
            if (!differing.isEmpty() && verdicts.disagree(scenario, 1, schedule.repetitions(), criterion)) {
                tags.put(DISAGREE, differing.get(0));
            }
        }
        return new View(tags, differing, cells);
    }

    /** An arm's trials of a scenario. */
    List<TrialId> repetitionsOf(int scenario, int arm) {
        return VerdictIndex.trials(scenario, arm, 1, schedule.repetitions());
    }

    Cell cell(List<TrialId> trials, String criterion) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (TrialId trial : trials) {
            if (!result.stages().needs(trial)) {
                counts.merge(NOT_NEEDED, 1, Integer::sum);
            } else if (verdicts == null) {
                counts.merge(progress(trial), 1, Integer::sum);
            }
        }
        if (verdicts == null) {
            return new Cell(counts, Map.of());
        }
        verdicts.tally(trials, criterion).counts().forEach((verdict, count) -> counts.put(verdict.toString(), count));
        return new Cell(counts, verdicts.means(trials, criterion));
    }

    private String progress(TrialId trial) {
        return result.attempt(trial)
                .map(attempt -> attempt.completed() ? "completed" : "failed")
                .orElseGet(() -> result.history(trial).starts() > 0 ? "running" : "pending");
    }

    private Stream<TrialId> trials(int scenario) {
        return IntStream.rangeClosed(1, schedule.arms()).boxed().flatMap(arm -> repetitionsOf(scenario, arm).stream());
    }

    private Map<String, Integer> failures(int scenario) {
        Map<String, Integer> causes = new LinkedHashMap<>();
        trials(scenario)
                .forEach(trial -> result.attempt(trial)
                        .map(Attempt::failure)
                        .ifPresent(failure -> causes.merge(failure.cause().toString(), trial.repetition(), Math::min)));
        return causes;
    }

    private Stream<String> texts(int scenario) {
        Stream<String> asked = repetitionsOf(scenario, 1).stream()
                .map(result::scenario)
                .flatMap(each -> Stream.concat(
                        Stream.of(each.id()), each.goals().stream().map(goal -> Json.text(goal.input()))));
        return Stream.concat(asked, trials(scenario).flatMap(this::said));
    }

    /** A trial's outputs, each after what a simulated user asked, and then its failure. */
    private Stream<String> said(TrialId trial) {
        List<String> said = new ArrayList<>();
        result.attempt(trial).ifPresent(attempt -> {
            for (Observation goal : attempt.observations()) {
                if (goal.input() != null) {
                    said.add(Json.text(goal.input()));
                }
                if (goal.product() != null) {
                    said.add(Json.text(goal.product().value()));
                }
            }
            if (attempt.failure() != null) {
                said.add(attempt.failure().message());
            }
        });
        return said.stream();
    }

    @Override
    ScenarioDetail detail(int scenario, int repetition, int longest) {
        List<ScenarioDetail.Side> sides = IntStream.rangeClosed(1, schedule.arms())
                .mapToObj(
                        arm -> new ScenarioDetail.Side(this, new TrialId(repetition, scenario, arm), arms.get(arm - 1)))
                .toList();
        return ScenarioDetail.of(repetition, sides, longest);
    }
}
