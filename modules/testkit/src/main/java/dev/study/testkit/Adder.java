package dev.study.testkit;

import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A delivery that adds two integers, and what scripted agents say about it. */
public final class Adder {
    /** The request of a collector that runs it. */
    public static final String RUN = "{\"process\": {\"argv\": [\"sh\", \"add.sh\", \"20\", \"22\"]}}";

    private Adder() {}

    public static void deliver(TestFolder project) {
        project.write("SPEC.md", "It prints the sum of two integers.\n");
        project.write("delivery/add.sh", "echo $(($1 + $2))\n");
    }

    public static ObjectNode proposal(String verdict, String ref) {
        return (ObjectNode) JsonMapper.shared().readTree("""
                {"format": "compact-v2", "judgment": "%1$s",
                 "obligations": [{"id": "o1", "sourceId": "spec", "expectation": "Adds", "mode": "execution"}],
                 "claims": [{"obligationId": "o1", "judgment": "%1$s", "evidence": [{"observationRef": "%2$s", "supports": "expected 42"}]}],
                 "findings": [%3$s], "sourceReviews": [{"sourceId": "spec", "complete": true}]}""".formatted(
                        verdict,
                        ref,
                        verdict.equals("fail")
                                ? "{\"id\": \"f1\", \"obligationIds\": [\"o1\"], \"description\": \"Wrong sum\"}"
                                : ""));
    }
}
