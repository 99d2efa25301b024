package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.internal.admission.AcceptedJudgments;
import dev.study.evaluator.internal.admission.EvaluationState;
import dev.study.evaluator.internal.admission.JudgeAnswers;
import dev.study.evaluator.internal.admission.RequestedEvidence;
import dev.study.evaluator.internal.rules.DecisionBuilder;
import dev.study.evaluator.internal.rules.EvaluationEnding;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.ObligationGroup;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * All that a decision is worked out from, except the texts of the targets and facts. It is stored as
 * {@code review.json}.
 *
 * @param obligations the caller's
 * @param plan the collector's coverage plan
 * @param agents what decides how the agents answer, with the digest of their guidance
 */
public record DecisionInputs(
        int format,
        List<Source> sources,
        List<Obligation> obligations,
        boolean complete,
        List<ObligationGroup> groups,
        List<Assessment> checks,
        List<RecordedFact> observations,
        List<RequestedEvidence> needs,
        JsonNode plan,
        JsonNode agents,
        JudgeAnswers answers,
        EvaluationEnding ending,
        List<Diagnostic> diagnostics) {

    static final String FILE = "review.json";

    public record Source(String id, String authority, boolean binding, String contentPath) {
        public static Source of(RequirementsDocument target) {
            return new Source(target.id(), target.authority(), target.binding(), target.path());
        }
    }

    public static DecisionInputs read(StoredEvaluation evaluation) {
        try {
            return Json.MAPPER.treeToValue(Json.parse(bytes(evaluation.path(), FILE)), DecisionInputs.class);
        } catch (JacksonException e) {
            throw StudyException.custody("cannot read " + evaluation.path().resolve(FILE) + ": " + Text.reason(e));
        }
    }

    /** A file of a record. The name comes from the record too, so it is kept inside. */
    public static byte[] bytes(Path folder, String name) {
        try {
            return Files.readAllBytes(file(folder, name));
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + Text.quote(name) + " in " + folder + ": " + Text.reason(e));
        }
    }

    static Path file(Path folder, String name) throws IOException {
        Path file = folder.resolve(name).toRealPath();
        if (!file.startsWith(folder.toRealPath())) {
            throw new IOException("it lies outside the record");
        }
        return file;
    }

    public EvaluationState evaluationState(Path folder) {
        List<RequirementsDocument> targets = sources.stream()
                .map(source -> new RequirementsDocument(
                        source.id(),
                        source.authority(),
                        source.binding(),
                        new String(bytes(folder, source.contentPath()), UTF_8)))
                .toList();
        return new EvaluationState(
                targets,
                obligations,
                !groups.isEmpty(),
                checks,
                observations,
                fact -> Json.parse(bytes(folder, fact.contentPath())),
                needs);
    }

    /** Writes the decision and all that follows from it, and seals the record. */
    public StoredEvaluation conclude(EvaluationWriter writer, Decision.Identities identities, Decision.Cost usage)
            throws IOException {
        EvaluationState state = evaluationState(writer.root());
        AcceptedJudgments conclusion = AcceptedJudgments.of(state, complete, ending, answers);
        Decision decision = new DecisionBuilder(conclusion.graph(), conclusion.leaves(), conclusion.bars())
                .decide(
                        conclusion.ending(),
                        Stream.concat(diagnostics.stream(), conclusion.diagnostics().stream())
                                .toList(),
                        groups,
                        identities,
                        usage);
        writer.append(
                "end",
                Json.object()
                        .put("execution", decision.execution().toString())
                        .put("judgment", decision.judgment().toString()));
        writer.writeJson(FILE, this);
        writer.writeJson(StoredEvaluation.DECISION, decision);
        if (answers.countered()) {
            writer.writeJson(
                    "counter-review.json",
                    Json.object()
                            .put("format", ResultFolder.FORMAT)
                            .put("proposal", answers.repaired())
                            .put(
                                    "proposed",
                                    answers.admit(state)
                                            .map(admitted -> admitted.judgment().toString())
                                            .orElse(null))
                            .put("counterReview", answers.counterReview())
                            .put("judgment", decision.judgment().toString()));
        }
        new EvaluationReportWriter(writer, sources, conclusion.graph(), decision)
                .write(conclusion.bars().isEmpty(), needs, plan);
        return new StoredEvaluation(
                writer.root(), writer.seal(), Json.MAPPER.treeToValue(writer.redacted(decision), Decision.class), null);
    }

    /** The evaluator's identity: its code, its guidance and its agents. */
    public static String identity(String code, JsonNode agents) {
        return Json.digest(List.of(code, agents));
    }
}
