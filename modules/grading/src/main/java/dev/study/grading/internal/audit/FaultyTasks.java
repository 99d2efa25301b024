package dev.study.grading.internal.audit;

import dev.study.core.TrialId;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the grading of an {@link AuditStudy}. A finding is one judgment for each task that has the fault. */
public final class FaultyTasks {
    private static final int IDLE_ARM = 1;
    private static final int REFERENCE_ARM = 2;

    /** By scenario, then arm, then verdict: one judgment that shows it. */
    private final Map<Integer, Map<Integer, Map<Verdict, Judgment>>> seen = new TreeMap<>();

    private interface JudgmentSelector {
        @Nullable
        Judgment in(int arm, Map<Verdict, Judgment> verdicts);
    }

    private FaultyTasks() {}

    public static FaultyTasks of(Grading grading) {
        Map<TrialId, Judgment> worst = new LinkedHashMap<>();
        grading.forEach(judgment ->
                worst.merge(judgment.trial(), judgment, (one, other) -> rank(other) > rank(one) ? other : one));
        var findings = new FaultyTasks();
        worst.forEach((trial, judgment) -> findings.seen
                .computeIfAbsent(trial.scenario(), unused -> new TreeMap<>())
                .computeIfAbsent(trial.arm(), unused -> new EnumMap<>(Verdict.class))
                .putIfAbsent(judgment.verdict(), judgment));
        return findings;
    }

    private static int rank(Judgment judgment) {
        return List.of(Verdict.ACHIEVED, Verdict.UNKNOWN, Verdict.UNSUCCESSFUL).indexOf(judgment.verdict());
    }

    public int tasks() {
        return seen.size();
    }

    public List<Judgment> passWithNoWork() {
        return select((arm, verdicts) -> arm == IDLE_ARM ? verdicts.get(Verdict.ACHIEVED) : null);
    }

    public List<Judgment> failWithReference() {
        return select((arm, verdicts) -> arm == REFERENCE_ARM ? verdicts.get(Verdict.UNSUCCESSFUL) : null);
    }

    public List<Judgment> flips() {
        return select(
                (arm, verdicts) -> verdicts.containsKey(Verdict.ACHIEVED) ? verdicts.get(Verdict.UNSUCCESSFUL) : null);
    }

    public List<Judgment> unknown() {
        return select((arm, verdicts) -> verdicts.get(Verdict.UNKNOWN));
    }

    private List<Judgment> select(JudgmentSelector selector) {
        return seen.values().stream()
                .flatMap(arms -> arms.entrySet().stream()
                        .flatMap(arm -> Stream.ofNullable(selector.in(arm.getKey(), arm.getValue())))
                        .limit(1))
                .toList();
    }
}
