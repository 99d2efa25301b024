package dev.study.evaluator.internal.rules;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Defect;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.Decision.Execution;
import dev.study.evaluator.Decision.FailureClass;
import dev.study.evaluator.Decision.NextAction;
import dev.study.evaluator.Judgment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds an evaluation's {@link Decision} from the judgments of its leaf obligations. */
public final class DecisionBuilder {
    public static final Diagnostic COVERAGE_UNKNOWN = new Diagnostic(
            "coverage-unknown", "the obligations may not cover the targets; if they do, say complete: true");

    private final ObligationGraph graph;
    private final Map<String, Assessment> leaves = new HashMap<>();
    private final Map<String, Judgment> folded;
    private final List<Diagnostic> bars;

    /** @param bars what keeps it from passing even if every leaf does */
    public DecisionBuilder(ObligationGraph graph, List<Assessment> leaves, List<Diagnostic> bars) {
        this.graph = graph;
        this.bars = bars;
        leaves.forEach(leaf -> this.leaves.put(leaf.id(), leaf));
        folded = graph.fold(leaves.stream().collect(Collectors.toMap(Assessment::id, Assessment::judgment)));
    }

    public Decision decide(
            EvaluationEnding ending,
            List<Diagnostic> noted,
            List<ObligationGroup> views,
            Decision.Identities identities,
            Decision.Cost usage) {
        Judgment judgment = judgment(ending);
        FailureClass failure = failure(ending, judgment);
        List<Diagnostic> diagnostics = new ArrayList<>(noted);
        if (ending == EvaluationEnding.COMPLETED && judgment == Judgment.INDETERMINATE) {
            diagnostics.addAll(unresolved());
        }

        return new Decision(
                ResultFolder.FORMAT,
                switch (ending) {
                    case COMPLETED, REHEARSED, UNADMITTED, CONTESTED -> Execution.COMPLETED;
                    case OUT_OF_TIME, STOPPED -> Execution.INTERRUPTED;
                    case BROKEN -> Execution.INFRASTRUCTURE_FAILED;
                },
                judgment,
                failure,
                next(judgment, failure),
                graph.obligations().stream().map(this::assess).toList(),
                judgment == Judgment.FAIL ? findings() : List.of(),
                diagnostics,
                views.stream().map(view -> view.judged(folded)).toList(),
                ObligationGroup.ungrouped(views, graph),
                identities,
                usage);
    }

    /**
     * A failure that was seen stands when time or budget runs out afterwards. After an infrastructure failure nothing
     * stands.
     */
    private Judgment judgment(EvaluationEnding ending) {
        Judgment verdict = graph.verdict(folded);
        boolean stands = verdict == Judgment.FAIL
                ? ending == EvaluationEnding.COMPLETED
                        || ending == EvaluationEnding.OUT_OF_TIME
                        || ending == EvaluationEnding.UNADMITTED
                : ending == EvaluationEnding.COMPLETED && bars.isEmpty();
        return stands ? verdict : Judgment.INDETERMINATE;
    }

    private static @Nullable FailureClass failure(EvaluationEnding ending, Judgment judgment) {
        if (judgment != Judgment.INDETERMINATE) {
            return judgment == Judgment.FAIL ? FailureClass.BUSINESS : null;
        }
        return switch (ending) {
            case COMPLETED, CONTESTED -> FailureClass.SCOPE_UNRESOLVED;
            case REHEARSED -> null;
            case OUT_OF_TIME, UNADMITTED -> FailureClass.PROTOCOL_COST;
            case STOPPED, BROKEN -> FailureClass.INFRASTRUCTURE;
        };
    }

    private static NextAction next(Judgment judgment, @Nullable FailureClass failure) {
        if (failure == null) {
            return judgment == Judgment.PASS ? NextAction.ACCEPT : NextAction.STOP_UNRESOLVED;
        }
        return switch (failure) {
            case BUSINESS -> NextAction.CORRECT_BUSINESS;
            case INFRASTRUCTURE, PROTOCOL_COST -> NextAction.STOP_INFRASTRUCTURE;
            case SCOPE_UNRESOLVED -> NextAction.STOP_UNRESOLVED;
        };
    }

    private Assessment assess(Obligation obligation) {
        Judgment judgment = requireNonNull(folded.get(obligation.id()));
        Assessment leaf = leaves.get(obligation.id());
        if (leaf != null && leaf.judgment() == judgment) {
            return leaf;
        }
        String reason = "";
        if (obligation.applicability() != null) {
            reason = obligation.applicability().reason();
        } else if (judgment == Judgment.INDETERMINATE && obligation.leaf()) {
            reason = "it was not checked";
        } else if (judgment == Judgment.INDETERMINATE && obligation.kind() == Obligation.Kind.CONDITIONAL) {
            reason = "whether it applies is not known";
        }
        return new Assessment(obligation.id(), judgment, reason, List.of());
    }

    private List<Defect> findings() {
        Set<String> failing = graph.deciding(Judgment.FAIL, folded);
        List<Defect> findings = new ArrayList<>();
        for (Obligation obligation : graph.obligations()) {
            if (obligation.leaf() && failing.contains(obligation.id())) {
                Assessment leaf = assess(obligation);
                findings.add(new Defect(
                        "f" + (findings.size() + 1),
                        graph.withAncestors(leaf.id(), failing),
                        leaf.reason(),
                        leaf.evidence()));
            }
        }
        return findings;
    }

    private List<Diagnostic> unresolved() {
        Set<String> open = graph.deciding(Judgment.INDETERMINATE, folded);
        List<Diagnostic> diagnostics = new ArrayList<>();
        for (Obligation obligation : graph.obligations()) {
            boolean undecided = obligation.kind() == Obligation.Kind.CONDITIONAL && obligation.applicability() == null;
            if (open.contains(obligation.id()) && (obligation.leaf() || undecided)) {
                diagnostics.add(new Diagnostic(
                        "unresolved",
                        obligation.id() + ": " + assess(obligation).reason()));
            }
        }
        if (diagnostics.isEmpty() && graph.verdict(folded) == Judgment.INDETERMINATE) {
            diagnostics.add(new Diagnostic("nothing-applies", "no obligation that applies was left to show anything"));
        }
        diagnostics.addAll(bars);
        return diagnostics;
    }
}
