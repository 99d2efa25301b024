package dev.study.evaluator.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Decision.Assessment;
import dev.study.evaluator.internal.rules.Fact;
import dev.study.evaluator.internal.rules.Obligation;
import dev.study.evaluator.internal.rules.Target;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A source, and facts of every sort that admission tells apart. */
final class Dockets {
    static final Target SPEC = new Target("spec", "original", false, "It prints their\n  sum. Else it exits with 2.");
    static final Map<String, JsonNode> CONTENTS = Map.of(
            "obs:1", Json.parse("{\"exit\": 0, \"stdout\": \"say \\\"5\\\"\\n\"}"),
            "obs:2", Json.parse("{\"content\": \"print(a + b)\"}"),
            "obs:3", Json.parse("{\"exit\": 1, \"stderr\": \"Traceback\"}"),
            "obs:4", Json.parse("{\"ready\": true}"),
            "obs:5", Json.parse("{\"content\": \"It prints\"}"),
            "obs:6", Json.parse("{\"exit\": null, \"killed\": true}"));
    private static final List<Fact> FACTS = List.of(
            fact(1, "process", Fact.Purpose.DELIVERY),
            fact(2, "file", Fact.Purpose.DELIVERY),
            fact(3, "process", Fact.Purpose.DELIVERY),
            fact(4, "service", Fact.Purpose.SETUP),
            fact(5, "source", Fact.Purpose.SOURCE),
            fact(6, "process", Fact.Purpose.DELIVERY));

    private Dockets() {}

    private static Fact fact(int number, String channel, Fact.Purpose purpose) {
        return new Fact("obs:" + number, channel, purpose, Json.object(), "", "", Json.object(), List.of());
    }

    static Docket of(List<Obligation> declared, List<Assessment> checked, List<Need> needs, boolean grouped) {
        return new Docket(
                List.of(SPEC, new Target("guess", "inferred", false, "It is fast.")),
                declared,
                grouped,
                checked,
                FACTS,
                fact -> requireNonNull(CONTENTS.get(fact.ref())),
                needs);
    }

    static Docket plain() {
        return of(List.of(), List.of(), List.of(), false);
    }
}
