package dev.study.report;

import dev.study.core.Attempt;
import dev.study.core.Failure;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.Spend;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Amount;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.core.result.Manifest;
import dev.study.core.result.Stages;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Gate;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Labelled;
import dev.study.grading.Scoring;
import dev.study.grading.Verdict;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Feeds a tally with trials and judgments that a test describes, as a stored result and its grading would. */
final class Studies {
    private final List<String> arms;
    private final int scenarios;
    int repetitions = 1;
    List<String> criteria = List.of("right");
    String study = "study.yaml";
    String path = "study-results/abc";
    List<Gate> gates = List.of();
    Function<TrialId, List<Labelled>> labelled = trial -> List.of();
    boolean randomHumanSample;
    ReportingRules rules = new ReportingRules(Scoring.GOALS, Grading.FORMAT);
    IntFunction<JsonNode> slice;
    String profile;
    Integer limit;
    Manifest.Replay replay;
    IntFunction<String> cluster = scenario -> null;
    Function<TrialId, Attempt> attempt = Studies::completed;
    Function<TrialId, List<Call>> calls = trial -> List.of();

    Studies(int scenarios, String... arms) {
        this.scenarios = scenarios;
        this.arms = List.of(arms);
    }

    /** A failed trial is unknown; another is achieved where {@code right} says so. */
    Report marked(Predicate<TrialId> right) {
        return judged((trial, criterion) -> judgment(
                trial,
                criterion,
                attempt.apply(trial).completed()
                        ? right.test(trial) ? Verdict.ACHIEVED : Verdict.UNSUCCESSFUL
                        : Verdict.UNKNOWN));
    }

    /** A null judgment means that the criterion does not apply. */
    Report judged(BiFunction<TrialId, String, Judgment> judge) {
        var builder = new ReportBuilder(
                manifest(),
                staged().stages(),
                path,
                ReuseCommand.of(manifest(), path, null, null),
                criteria,
                gates,
                rules);
        for (int scenario = 1; slice != null && scenario <= scenarios; scenario++) {
            builder.slice(scenario, "by", slice.apply(scenario));
        }
        eachTrial(trial -> builder.add(TrialSummary.of(new TrialRecord(
                trial,
                arms.get(trial.arm() - 1),
                new Scenario("s" + trial.scenario(), cluster.apply(trial.scenario()), List.of(), Json.object()),
                attempt.apply(trial),
                List.of(),
                calls.apply(trial),
                List::of))));
        eachTrial(trial -> builder.add(criteria.stream()
                .map(criterion -> judge.apply(trial, criterion))
                .filter(Objects::nonNull)
                .toList()));
        eachTrial(trial -> labelled.apply(trial).forEach(builder::add));
        return builder.report("g1", randomHumanSample, null);
    }

    StagedArms staged() {
        return new StagedArms(arms, Stages.of(manifest().definition(), trial -> null), null, rules);
    }

    private void eachTrial(Consumer<TrialId> action) {
        for (int repetition = 1; repetition <= repetitions; repetition++) {
            for (int scenario = 1; scenario <= scenarios; scenario++) {
                for (int turn = 0; turn < arms.size(); turn++) {
                    action.accept(new TrialId(repetition, scenario, (turn + repetition - 1) % arms.size() + 1));
                }
            }
        }
    }

    private Manifest manifest() {
        var definition = new Manifest.Definition(
                "quiz",
                null,
                null,
                "exploratory",
                study,
                profile,
                arms.stream().map(arm -> new Manifest.Arm(arm, Json.object())).toList(),
                scenarios,
                repetitions,
                List.of(),
                "continue",
                1,
                true,
                limit,
                null,
                null);
        var limits = new Limits(1, 1, 1, 1, null);
        var bounds = new Bounds(limits, limits, limits, limits);
        return new Manifest(
                1, "abc", "2026-01-01T00:00:00Z", "f", definition, Map.of(), bounds, null, replay, Json.object(), null);
    }

    static Judgment judgment(TrialId trial, String criterion, Verdict verdict) {
        return new Judgment(trial, criterion, "answer", verdict, "state", "as the test says", List.of(), null, false);
    }

    static Attempt completed(TrialId trial) {
        return completed(trial, false, false, null);
    }

    static Attempt completed(TrialId trial, boolean unmetered, boolean diverged, Attempt.Origin reused) {
        var goal = new Observation("answer", true, new Product(Json.object(), false), null, Spend.NOTHING, 1);
        return new Attempt(trial, true, List.of(goal), null, 1, "key", List.of(), unmetered, diverged, reused);
    }

    /** The first of two goals fails. */
    static Attempt failed(TrialId trial, Failure failure) {
        var goals = List.of(
                new Observation("first", true, null, failure, Spend.NOTHING, 1),
                Observation.unexecuted("second", failure));
        return new Attempt(trial, true, goals, failure, 1, "key", List.of(), false, false, null);
    }

    static Attempt unexecuted(TrialId trial, Failure failure) {
        var goals = List.of(Observation.unexecuted("answer", failure));
        return new Attempt(trial, false, goals, failure, 0, "key", List.of(), false, false, null);
    }

    /** A call that reserved 100 tokens and, when priced, ten cents. */
    static Call call(Source source, boolean priced, Usage usage, double millis) {
        var ceiling = new Amount(1, 100, 1000, priced ? new BigDecimal("0.10") : BigDecimal.ZERO);
        var admission = new Admission(1, "answer", Role.AGENT, source, ceiling, priced);
        return new Call(admission, new Settlement(1, usage, admission.charge(usage), null, millis));
    }

    static Usage usage(long input, long output, String usd, boolean capped, Map<String, Long> timing) {
        return new Usage(
                input + output,
                10L,
                usd == null ? null : new BigDecimal(usd),
                new Usage.ModelCall("lab/a", input, output, 0L, 0, capped, null, timing, null));
    }
}
