package dev.study.evaluator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.custody.ResultFolder;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.Decision.Diagnostic;
import dev.study.evaluator.internal.admission.Answers;
import dev.study.evaluator.internal.admission.Conclusion;
import dev.study.evaluator.internal.admission.Docket;
import dev.study.evaluator.internal.admission.Need;
import dev.study.evaluator.internal.rules.Ending;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.Ruling;
import dev.study.evaluator.internal.rules.Target;
import dev.study.evaluator.internal.rules.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * {@code review.json}: all that a decision is worked out from, but for the texts of the targets and facts.
 *
 * @param obligations the caller's
 * @param plan the collector's coverage plan
 * @param agents what decides how the agents answer, with the digest of their guidance
 */
public record Review(
        int format,
        List<Source> sources,
        List<Obligation> obligations,
        boolean complete,
        List<View> groups,
        List<Assessment> checks,
        List<Fact> observations,
        List<Need> needs,
        JsonNode plan,
        JsonNode agents,
        Answers answers,
        Ending ending,
        List<Diagnostic> diagnostics) {

    static final String FILE = "review.json";

    public record Source(String id, String authority, boolean binding, String contentPath) {
        public static Source of(Target target) {
            return new Source(target.id(), target.authority(), target.binding(), target.path());
        }
    }

    public static Review read(Stored evaluation) {
        try {
            return Json.MAPPER.treeToValue(Json.parse(bytes(evaluation.path(), FILE)), Review.class);
        } catch (JacksonException e) {
            throw StudyException.custody("cannot read " + evaluation.path().resolve(FILE) + ": " + Text.reason(e));
        }
    }

    /** A file of a record. The name comes from the record too, so it is kept inside. */
    public static byte[] bytes(Path folder, String name) {
        try {
            Path file = folder.resolve(name).toRealPath();
            if (!file.startsWith(folder.toRealPath())) {
                throw new IOException("it lies outside the record");
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw StudyException.custody("cannot read " + Text.quote(name) + " in " + folder + ": " + Text.reason(e));
        }
    }

    public Docket docket(Path folder) {
        List<Target> targets = sources.stream()
                .map(source -> new Target(
                        source.id(),
                        source.authority(),
                        source.binding(),
                        new String(bytes(folder, source.contentPath()), UTF_8)))
                .toList();
        return new Docket(
                targets,
                obligations,
                !groups.isEmpty(),
                checks,
                observations,
                fact -> Json.parse(bytes(folder, fact.contentPath())),
                needs);
    }

    /** Writes the decision and all that follows from it, and seals the record. */
    public Stored conclude(Ledger ledger, Decision.Identities identities, Decision.Cost usage) throws IOException {
        Docket docket = docket(ledger.root());
        Conclusion conclusion = Conclusion.of(docket, complete, ending, answers);
        Decision decision = new Ruling(conclusion.graph(), conclusion.leaves(), conclusion.bars())
                .decide(
                        conclusion.ending(),
                        Stream.concat(diagnostics.stream(), conclusion.diagnostics().stream())
                                .toList(),
                        groups,
                        identities,
                        usage);
        ledger.append(
                "end",
                Json.object()
                        .put("execution", decision.execution().toString())
                        .put("judgment", decision.judgment().toString()));
        ledger.writeJson(FILE, this);
        ledger.writeJson(Stored.DECISION, decision);
        if (answers.countered()) {
            ledger.writeJson(
                    "counter-review.json",
                    Json.object()
                            .put("format", ResultFolder.FORMAT)
                            .put("proposal", answers.repair() == null ? answers.proposal() : answers.repair())
                            .put(
                                    "proposed",
                                    answers.admit(docket)
                                            .map(admitted -> admitted.judgment().toString())
                                            .orElse(null))
                            .put("counterReview", answers.counterReview())
                            .put("judgment", decision.judgment().toString()));
        }
        new Reports(ledger, sources, conclusion.graph(), decision)
                .write(conclusion.bars().isEmpty(), needs, plan);
        return new Stored(
                ledger.root(), ledger.seal(), Json.MAPPER.treeToValue(ledger.redacted(decision), Decision.class), null);
    }

    /** The evaluator's identity: its code, its guidance and its agents. */
    public static String identity(String code, JsonNode agents) {
        return Json.digest(List.of(code, agents));
    }
}
