package dev.study.api;

import dev.study.core.StudyException;
import dev.study.core.internal.harbor.HarborDataset;
import dev.study.core.internal.harbor.VerifierMode;
import dev.study.grading.internal.audit.AuditStudy;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Audits Harbor tasks in the strictest mode, and then those at fault in each looser one. */
final class VerifierModeAudit {
    private VerifierModeAudit() {}

    static Audit run(StudySettings settings, Node declared, HarborDataset tasks, @Nullable String asked) {
        String reference = asked != null ? asked : AuditStudy.solutionArm(declared);
        Node study = AuditStudy.of(asked != null ? declared : AuditStudy.withSolution(declared, reference), reference);
        Audit first = AuditRunner.once(settings, AuditStudy.inMode(study, VerifierMode.SNAPSHOT), reference);
        Set<String> left = faulty(first);
        left.removeIf(tasks::verifiedSeparately);
        Map<String, VerifierMode> found = new TreeMap<>();
        for (VerifierMode mode : List.of(VerifierMode.SERVICES, VerifierMode.SHARED)) {
            if (!left.isEmpty()) {
                Set<String> still = faultyIn(mode, left, settings, study, first);
                left.stream().filter(id -> !still.contains(id)).forEach(id -> found.put(id, mode));
                left = still;
            }
        }
        UnaryOperator<List<Audit.Task>> unmended = named ->
                named.stream().filter(task -> !found.containsKey(task.id())).toList();
        List<Audit.Task> failing = new ArrayList<>(unmended.apply(first.failWithReference()));
        Map<String, String> modes = new TreeMap<>();
        found.forEach((id, mode) -> {
            modes.put(id, mode.toString());
            if (tasks.chosenMode(id).compareTo(mode) < 0) {
                failing.add(new Audit.Task(id, "it needs the mode " + mode + ", which the study does not give it"));
            }
        });
        return new Audit(
                first.result(),
                first.tasks(),
                first.repetitions(),
                reference,
                unmended.apply(first.passWithNoWork()),
                failing,
                unmended.apply(first.flip()),
                unmended.apply(first.unknown()),
                modes);
    }

    private static Set<String> faultyIn(
            VerifierMode mode, Set<String> ids, StudySettings settings, Node study, Audit first) {
        StudySettings again = settings.copy();
        again.limit = null;
        again.place = id -> Path.of(first.result()).resolveSibling(id + "-" + mode);
        try {
            return faulty(
                    AuditRunner.once(again, AuditStudy.only(AuditStudy.inMode(study, mode), ids), first.reference()));
        } catch (StudyException e) {
            // The study was sound in the strictest mode, so it is this mode that its networks do not allow.
            if (e.code() != StudyException.Code.CONFIG) {
                throw e;
            }
            return ids;
        }
    }

    private static Set<String> faulty(Audit audit) {
        return new TreeSet<>(Stream.of(audit.passWithNoWork(), audit.failWithReference(), audit.flip(), audit.unknown())
                .flatMap(List::stream)
                .map(Audit.Task::id)
                .toList());
    }
}
