package dev.study.evaluator;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One invocation of an agent: all that it may know and do. Any thread may call it, until the agent has answered. */
public interface Turn {
    enum Phase {
        COLLECT,
        SUPPLEMENT,
        /** The judge may propose a verdict, or ask for evidence. */
        REVIEW,
        /** The judge must propose a verdict. */
        FINAL,
        REPAIR,
        COUNTER_REVIEW;

        /** Whether it is the collector's, who alone may act. */
        public boolean collects() {
            return this == COLLECT || this == SUPPLEMENT;
        }

        @Override
        public String toString() {
            return Decision.word(this);
        }
    }

    Phase phase();

    String guidance();

    /** The sources, obligations, observations and needs, as they were when the turn began. */
    JsonNode index();

    /** The text of a source by its id, or the JSON of a fact by its reference. */
    Optional<String> read(String name);

    /** Asks for an observation, such as {@code {"process": {"argv": ["make"]}}}. Gives the fact, or {@code {refused, message}}. */
    JsonNode observe(JsonNode request);

    /** What admission would find wrong with this as the turn's answer. */
    List<Fault> check(String draft);

    /** Variables such as {@code OPENAI_BASE_URL}. Model calls that are sent there count against the budget, and are recorded. */
    Map<String, String> gateway();
}
