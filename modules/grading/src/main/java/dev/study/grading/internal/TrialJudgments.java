package dev.study.grading.internal;

import dev.study.core.TrialId;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.internal.store.HiddenTestOutputFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What some gradings hold about one trial, each by the grading's id: its judgments, and what hidden tests printed. */
public record TrialJudgments(Map<String, List<Judgment>> judgments, Map<String, String> testOutput) {
    public static TrialJudgments of(TrialId trial, List<Grading> gradings) {
        Map<String, List<Judgment>> judgments = new LinkedHashMap<>();
        Map<String, String> testOutput = new LinkedHashMap<>();
        for (Grading grading : gradings) {
            HiddenTestOutputFiles.read(grading.path(), trial).ifPresent(text -> testOutput.put(grading.id(), text));
            grading.forEach(judgment -> {
                if (judgment.trial().equals(trial)) {
                    judgments
                            .computeIfAbsent(grading.id(), id -> new ArrayList<>())
                            .add(judgment);
                }
            });
        }
        return new TrialJudgments(judgments, testOutput);
    }
}
