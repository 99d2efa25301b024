package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.plan.StudyArms;
import dev.study.core.internal.plan.UntilReader;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.grading.internal.audit.AuditStudy;
import dev.study.grading.internal.audit.FaultyTasks;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a study with only a do-nothing arm and a reference, and reads from its grading which tasks are at fault. */
final class AuditRunner {
    private AuditRunner() {}

    static Audit run(StudySettings settings, @Nullable String reference) {
        if (settings.closure != null) {
            throw StudyException.config("an audit changes a study's arms, so it cannot run from a closure");
        }
        Node study = StudyArms.of(settings.read(), settings.selection).study();
        StudySettings selected = settings.copy();
        selected.selection = null;
        selected.until = UntilReader.NONE;
        return HarborDataset.of(study.get("dataset"))
                .map(tasks -> VerifierModeAudit.run(selected, study, tasks, reference))
                .orElseGet(() -> once(selected, AuditStudy.of(study, reference), reference));
    }

    static Audit once(StudySettings settings, Node rewritten, @Nullable String reference) {
        Path path;
        try (PlannedStudy planned = PlannedStudy.of(settings, rewritten)) {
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

    private static Audit read(Result result, Grading grading, @Nullable String reference) {
        FaultyTasks found = FaultyTasks.of(grading);
        return new Audit(
                result.path().toString(),
                found.tasks(),
                result.manifest().definition().repetitions(),
                reference,
                tasks(result, found.passWithNoWork()),
                tasks(result, found.failWithReference()),
                tasks(result, found.flips()),
                tasks(result, found.unknown()),
                Map.of());
    }

    private static List<Audit.Task> tasks(Result result, List<Judgment> judgments) {
        return judgments.stream()
                .map(judgment ->
                        new Audit.Task(result.scenario(judgment.trial()).id(), judgment.reason()))
                .toList();
    }
}
