package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RecordedFact;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A fact with its content as it was seen. What is stored of it has its secrets masked. */
public record ObservedFact(RecordedFact fact, JsonNode content) {
    static final String MISSING_TOOL = "missingTool";

    /** The tool that a process asked for and the sandbox lacks, if there is one. */
    public Optional<String> missingTool() {
        return content.path(MISSING_TOOL).stringValueOpt();
    }

    /** How the delivery fell short of seeing the action through, if it did. */
    public Optional<String> unmet() {
        return content.path(ProbeResult.UNMET).stringValueOpt();
    }
}
