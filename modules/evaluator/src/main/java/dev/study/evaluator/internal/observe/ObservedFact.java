package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A fact with its content as it was seen. What is stored of it has its secrets masked. */
public record ObservedFact(RecordedFact fact, JsonNode content) {
    static final String MISSING_TOOL = "missingTool";
    static final String MISSING_LIBRARY = "missingLibrary";

    /** Throws if a process lacked something of the machine's, unless it exited with 0 and did {@code asExpected}. */
    public void requireNothingMissing(boolean asExpected) throws ObservationRefusedException {
        if (asExpected && content.path("exit").asInt(0) == 0) {
            return;
        }
        if (content.has(MISSING_TOOL)) {
            throw ObservationRefusedException.missingTool(
                    content.path(MISSING_TOOL).asString());
        }
        if (content.has(MISSING_LIBRARY)) {
            throw ObservationRefusedException.missingLibrary(
                    content.path(MISSING_LIBRARY).asString());
        }
    }

    /** Why it is no evidence of how the delivery behaves, if it is none. */
    public Optional<String> inconclusive() {
        return fact.whyVoid()
                .or(() -> content.path(ProbeResult.INCONCLUSIVE)
                        .stringValueOpt()
                        .map(why -> fact.ref() + " decides nothing: " + why));
    }

    /** How the delivery fell short of seeing the action through, if it did. */
    public Optional<String> unmet() {
        return content.path(ProbeResult.UNMET).stringValueOpt();
    }
}
