package dev.study.evaluator.internal.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGraph;
import dev.study.evaluator.internal.rules.ObligationGroup;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.evaluator.internal.store.StoredEvaluation;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Gives a finished decision other groups, which may name the judge's own obligations. Nothing is judged again. */
public final class DecisionGrouping {
    private DecisionGrouping() {}

    /** @param file has {@code groups}, as a manifest does */
    public static Decision of(StoredEvaluation stored, Path file) {
        var problems = new Problems();
        Path whole = file.toAbsolutePath();
        Node root = DocumentReader.read(
                whole, new DocumentOrigin(file.toString(), requireNonNullElse(whole.getParent(), whole), problems));
        var graph = new ObligationGraph(Json.parse(DecisionInputs.bytes(stored.path(), "report.json"))
                .path("obligations")
                .valueStream()
                .map(each -> Json.MAPPER.treeToValue(each, Obligation.class))
                .toList());
        List<ObligationGroup> groups = ObligationReader.groups(
                root.only("groups").required("groups", "[{id: login, rootIds: [o1, o2]}]"), graph);
        problems.throwIfAny(StudyException::config);
        Decision was = stored.decision();
        var judgments = was.obligations().stream().collect(Collectors.toMap(Assessment::id, Assessment::judgment));
        return new Decision(
                was.format(),
                was.execution(),
                was.judgment(),
                was.failureClass(),
                was.nextAction(),
                was.obligations(),
                was.findings(),
                was.diagnostics(),
                groups.stream().map(group -> group.judged(judgments)).toList(),
                ObligationGroup.ungrouped(groups, graph),
                was.identities(),
                was.usage());
    }
}
