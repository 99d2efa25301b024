package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.spi.Node;
import dev.study.spi.Text;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a study with only a do-nothing arm and a reference, and reads from its grading which tasks are at fault. */
final class AuditRunner {
    private static final String IDLE = "do-nothing";
    private static final int LEAST_REPETITIONS = 2;

    /** What a trial starts with and what is kept of it, which the do-nothing arm shares with a real one. */
    private static final List<String> SURROUNDINGS = List.of("workspace", "git", "setup", "keep", "env", "passEnv");

    private AuditRunner() {}

    static Audit run(StudySettings settings, @Nullable String reference) {
        if (settings.closure != null) {
            throw StudyException.config("an audit changes a study's arms, so it cannot run from a closure");
        }
        Path path;
        try (PlannedStudy planned = PlannedStudy.of(settings, audited(StudyFileReader.read(settings), reference))) {
            path = planned.execute();
        }
        try (Result result = Result.openAsItIs(path)) {
            if (!result.sealed()) {
                throw new StudyException(
                        StudyException.Code.FAULT, "the audit was interrupted", new CancellationException());
            }
            return read(result, new Results(settings.environment, settings.inProcess).grade(result), reference);
        }
    }

    private static Node audited(Node study, @Nullable String reference) {
        Node arms = study.get("arms");
        if (reference != null && !arms.has(reference)) {
            throw StudyException.config("there is no arm " + Text.quote(reference) + "\n  fix: "
                    + Node.suggest(reference, arms.members().keySet()));
        }
        Node idle = arms.mappingOf(Map.of("command", arms.listOf(List.of(arms.textOf("true")))));
        Optional<Node> model = Stream.concat(
                        Stream.ofNullable(reference).map(arms::get), arms.members().values().stream())
                .filter(arm -> Stream.of("workspace", "setup", "keep").anyMatch(arm::has))
                .findFirst();
        for (String key : model.isPresent() ? SURROUNDINGS : List.<String>of()) {
            idle = idle.with(key, model.orElseThrow().get(key));
        }
        Map<String, Node> chosen = new LinkedHashMap<>();
        chosen.put(IDLE.equals(reference) ? IDLE + "-at-all" : IDLE, idle);
        if (reference != null) {
            chosen.put(reference, arms.get(reference));
        }
        long repetitions = Math.max(
                study.get("repetitions").count(1, Long.MAX_VALUE, 1),
                study.get("order").items().size());
        return study.without("order")
                .without("purpose")
                .without("onFailure")
                .with("arms", arms.mappingOf(chosen))
                .with(
                        "repetitions",
                        study.get("repetitions").textOf(Long.toString(Math.max(LEAST_REPETITIONS, repetitions))));
    }

    private static Audit read(Result result, Grading grading, @Nullable String reference) {
        Map<TrialId, Judgment> worst = new LinkedHashMap<>();
        grading.forEach(judgment ->
                worst.merge(judgment.trial(), judgment, (one, other) -> rank(other) > rank(one) ? other : one));
        // By scenario, then arm, then verdict: one judgment that shows it.
        Map<Integer, Map<Integer, Map<Verdict, Judgment>>> seen = new TreeMap<>();
        worst.forEach((trial, judgment) -> seen.computeIfAbsent(trial.scenario(), unused -> new TreeMap<>())
                .computeIfAbsent(trial.arm(), unused -> new EnumMap<>(Verdict.class))
                .putIfAbsent(judgment.verdict(), judgment));
        return new Audit(
                result.path().toString(),
                seen.size(),
                result.manifest().definition().repetitions(),
                reference,
                tasks(result, seen, (arm, verdicts) -> arm == 1 ? verdicts.get(Verdict.ACHIEVED) : null),
                tasks(result, seen, (arm, verdicts) -> arm == 2 ? verdicts.get(Verdict.UNSUCCESSFUL) : null),
                tasks(
                        result,
                        seen,
                        (arm, verdicts) ->
                                verdicts.containsKey(Verdict.ACHIEVED) ? verdicts.get(Verdict.UNSUCCESSFUL) : null),
                tasks(result, seen, (arm, verdicts) -> verdicts.get(Verdict.UNKNOWN)));
    }

    private static int rank(Judgment judgment) {
        return List.of(Verdict.ACHIEVED, Verdict.UNKNOWN, Verdict.UNSUCCESSFUL).indexOf(judgment.verdict());
    }

    private interface JudgmentSelector {
        @Nullable
        Judgment in(int arm, Map<Verdict, Judgment> verdicts);
    }

    private static List<Audit.Task> tasks(
            Result result, Map<Integer, Map<Integer, Map<Verdict, Judgment>>> seen, JudgmentSelector selector) {
        return seen.values().stream()
                .flatMap(arms -> arms.entrySet().stream()
                        .flatMap(arm -> Stream.ofNullable(selector.in(arm.getKey(), arm.getValue())))
                        .limit(1))
                .map(judgment ->
                        new Audit.Task(result.scenario(judgment.trial()).id(), judgment.reason()))
                .toList();
    }
}
