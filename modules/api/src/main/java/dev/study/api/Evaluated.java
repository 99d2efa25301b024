package dev.study.api;

import dev.study.evaluator.Decision;
import dev.study.evaluator.Fault;
import dev.study.evaluator.internal.admission.ProposalValidator;
import dev.study.evaluator.internal.manifest.DecisionGrouping;
import dev.study.evaluator.internal.run.EvaluationReplay;
import dev.study.evaluator.internal.store.DecisionInputs;
import dev.study.evaluator.internal.store.StoredEvaluation;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sealed evaluation, or a folder that one was retained to.
 *
 * @param retainedFrom in a retained folder, the seal of the evaluation that it came from
 */
public record Evaluated(
        Path path, String seal, Decision decision, @Nullable String retainedFrom) {
    /** Whether a folder is an evaluation's, even a damaged one. */
    public static boolean isAt(Path folder) {
        return StoredEvaluation.isAt(folder);
    }

    /** Refuses, with a {@code CUSTODY} error, a folder of which any byte has changed. */
    public static Evaluated open(Path folder) {
        return of(StoredEvaluation.open(folder));
    }

    /** What admission finds wrong with a draft proposal, against this evaluation's sources, facts and needs. */
    public List<Fault> check(String draft) {
        return ProposalValidator.of(
                        draft, DecisionInputs.read(StoredEvaluation.open(path)).evaluationState(path))
                .diagnostics();
    }

    /** Admits the stored answers again, with no action and no model, into a whole record in a new folder. */
    public Evaluated replay(Path out) {
        return of(EvaluationReplay.run(StoredEvaluation.open(path), out, ModuleWiring.instrument()));
    }

    /** The decision with the {@code groups} of a YAML or JSON file in place of its own. The record is not changed. */
    public Decision group(Path groups) {
        return DecisionGrouping.of(StoredEvaluation.open(path), groups);
    }

    static Evaluated of(StoredEvaluation stored) {
        return new Evaluated(stored.path(), stored.seal(), stored.decision(), stored.retainedFrom());
    }
}
