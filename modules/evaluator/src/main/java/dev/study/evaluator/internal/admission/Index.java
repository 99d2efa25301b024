package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.Target;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What an agent is told of a docket. */
public final class Index {
    private Index() {}

    public static ObjectNode of(Docket docket) {
        ObjectNode index = Json.object();
        ArrayNode sources = index.putArray("sources");
        for (Target target : docket.targets()) {
            sources.addObject()
                    .put("id", target.id())
                    .put("authority", target.authority())
                    .put("binding", target.binding())
                    .put("contentPath", target.path());
        }
        index.set(
                "obligations",
                Json.of(docket.obligations().stream().map(Index::obligation).toList()));
        index.set("checks", Json.of(docket.checked())).put("compareEveryLeaf", docket.grouped());
        ArrayNode observations = index.putArray("observations");
        for (Fact fact : docket.facts()) {
            observations.add(observation(fact)
                    .put("contentPath", fact.contentPath())
                    .put("contentDigest", fact.contentDigest()));
        }
        return index.set("needs", Json.of(docket.needs()));
    }

    public static ObjectNode observation(Fact fact) {
        ObjectNode entry = Json.object()
                .put("ref", fact.ref())
                .put("channel", fact.channel())
                .put("purpose", fact.purpose().toString());
        entry.set("request", fact.request());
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
