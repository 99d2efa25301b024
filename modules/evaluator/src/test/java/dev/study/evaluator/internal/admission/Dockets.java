package dev.study.evaluator.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A source, and facts of every sort that admission tells apart. */
final class Dockets {
    static final RequirementsDocument SPEC =
            new RequirementsDocument("spec", "original", false, "It prints their\n  sum. Else it exits with 2.");
    static final Map<String, JsonNode> CONTENTS = Map.of(
            "obs:1", Json.parse("{\"exit\": 0, \"stdout\": \"say \\\"5\\\"\\n\"}"),
            "obs:2", Json.parse("{\"content\": \"print(a + b)\"}"),
            "obs:3", Json.parse("{\"exit\": 1, \"stderr\": \"Traceback\"}"),
            "obs:4", Json.parse("{\"ready\": true}"),
            "obs:5", Json.parse("{\"content\": \"It prints\"}"),
            "obs:6", Json.parse("{\"exit\": null, \"killed\": true}"));
    private static final List<RecordedFact> FACTS = List.of(
            fact(1, "process", RecordedFact.Purpose.DELIVERY),
            fact(2, "file", RecordedFact.Purpose.DELIVERY),
            fact(3, "process", RecordedFact.Purpose.DELIVERY),
            fact(4, "service", RecordedFact.Purpose.SETUP),
            fact(5, "source", RecordedFact.Purpose.SOURCE),
            fact(6, "process", RecordedFact.Purpose.DELIVERY));

    private Dockets() {}

    private static RecordedFact fact(int number, String channel, RecordedFact.Purpose purpose) {
        return new RecordedFact("obs:" + number, channel, purpose, Json.object(), "", "", Json.object(), List.of());
    }

    static EvaluationState of(
            List<Obligation> declared, List<Assessment> checked, List<RequestedEvidence> needs, boolean grouped) {
        return new EvaluationState(
                List.of(SPEC, new RequirementsDocument("guess", "inferred", false, "It is fast.")),
                declared,
                grouped,
                checked,
                FACTS,
                fact -> requireNonNull(CONTENTS.get(fact.ref())),
                needs);
    }

    static EvaluationState plain() {
        return of(List.of(), List.of(), List.of(), false);
    }
}
