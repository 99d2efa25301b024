package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Checks the facts that a proposal's claims cite: whether each holds its excerpts, and whether Study may be at fault for what it shows. A fact
 * may be large and cited by every claim, so each is read once, and none is kept.
 */
final class CitationChecker {
    private final Map<String, Set<String>> excerpts = new HashMap<>();
    private final Map<String, String> doubts = new HashMap<>();

    CitationChecker(JsonNode claims, EvaluationState state) {
        for (JsonNode claim : claims) {
            for (JsonNode cited : claim.path("evidence")) {
                Set<String> wanted = excerpts.computeIfAbsent(
                        cited.path("observationRef").stringValueOpt().orElse(""), unused -> new HashSet<>());
                cited.path("excerpt").stringValueOpt().ifPresent(wanted::add);
            }
        }
        String lastVoid = null;
        for (RecordedFact fact : state.facts()) {
            Set<String> wanted = excerpts.get(fact.ref());
            if (wanted != null) {
                JsonNode content = state.contents().apply(fact);
                keepThoseIn(content, wanted);
                if (content.path("exit").asInt(0) != 0
                        || content.path("killed").asBoolean(false)
                        || (fact.launches() && content.has(ProbeResult.UNMET))) {
                    doubts.put(
                            fact.ref(),
                            "the process of " + fact.ref() + " exited non-zero, was killed or did not start");
                } else if (content.has(ProbeResult.BLOCKED)) {
                    doubts.put(fact.ref(), "the sandbox kept the page of " + fact.ref() + " from another address");
                } else if (lastVoid != null) {
                    doubts.put(
                            fact.ref(),
                            fact.ref() + " came after Study undid what the void " + lastVoid + " had written");
                }
            }
            lastVoid = fact.voided().isEmpty() ? lastVoid : fact.ref();
        }
    }

    /** An excerpt may be copied from the stored JSON, or from a text in it. */
    private static void keepThoseIn(JsonNode content, Set<String> wanted) {
        if (wanted.isEmpty()) {
            return;
        }
        String stored = Json.string(content);
        List<String> texts = texts(content).toList();
        wanted.removeIf(excerpt -> !stored.contains(excerpt)
                && texts.stream().noneMatch(text -> text.contains(excerpt.replace("\r\n", "\n"))));
    }

    private static Stream<String> texts(JsonNode value) {
        return value.isString()
                ? Stream.of(value.asString().replace("\r\n", "\n"))
                : value.valueStream().flatMap(CitationChecker::texts);
    }

    boolean holds(RecordedFact fact, String excerpt) {
        return excerpts.getOrDefault(fact.ref(), Set.of()).contains(excerpt);
    }

    /** Why a failure that it shows may be the environment's, if it may. */
    Optional<String> doubt(RecordedFact fact) {
        return Optional.ofNullable(doubts.get(fact.ref()));
    }
}
