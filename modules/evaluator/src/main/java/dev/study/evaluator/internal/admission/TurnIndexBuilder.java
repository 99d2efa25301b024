package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the JSON index that an agent is given in a turn: the sources, obligations, checks, observations and needs. */
public final class TurnIndexBuilder {
    private TurnIndexBuilder() {}

    public static ObjectNode of(EvaluationState state) {
        ObjectNode index = Json.object();
        ArrayNode sources = index.putArray("sources");
        for (RequirementsDocument target : state.targets()) {
            sources.addObject()
                    .put("id", target.id())
                    .put("authority", target.authority())
                    .put("binding", target.binding())
                    .put("contentPath", target.path());
        }
        index.set(
                "obligations",
                Json.of(state.obligations().stream()
                        .map(TurnIndexBuilder::obligation)
                        .toList()));
        index.set("checks", Json.of(state.checked())).put("compareEveryLeaf", state.grouped());
        ArrayNode observations = index.putArray("observations");
        for (RecordedFact fact : state.facts()) {
            observations.add(observation(fact)
                    .put("contentPath", fact.contentPath())
                    .put("contentDigest", fact.contentDigest()));
        }
        return index.set("needs", Json.of(state.needs()));
    }

    public static ObjectNode observation(RecordedFact fact) {
        ObjectNode entry = Json.object()
                .put("ref", fact.ref())
                .put("channel", fact.channel())
                .put("purpose", fact.purpose().toString());
        entry.set("request", fact.request()).set("conditions", fact.conditions());
        return fact.voided().isEmpty() ? entry : entry.set("voided", Json.of(fact.voided()));
    }

    /** In the form that a proposal has. */
    static ObjectNode obligation(Obligation obligation) {
        ObjectNode entry = Json.object()
                .put("id", obligation.id())
                .put("kind", obligation.kind().toString())
                .set("children", Json.of(obligation.children()))
                .put("sourceId", obligation.sourceId())
                .put("quote", obligation.quote())
                .put("expectation", obligation.expectation())
                .put("mode", obligation.execution() ? "execution" : "static");
        Obligation.Applicability condition = obligation.applicability();
        return condition == null
                ? entry
                : entry.put("applicable", condition.applicable()).put("reason", condition.reason());
    }
}
