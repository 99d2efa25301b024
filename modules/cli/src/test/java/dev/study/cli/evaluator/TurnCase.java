package dev.study.cli.evaluator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.api.Evaluated;
import dev.study.api.Evaluation;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Turn;
import dev.study.evaluator.Turn.Phase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.node.ObjectNode;

/** An adder to judge, and the answers that scripted agents give about it. */
public abstract class TurnCase extends EvaluationCase {
    static final String RUN = "{\"process\": {\"argv\": [\"sh\", \"add.sh\", \"20\", \"22\"]}}";
    static final String ASK = """
            {"format": "evidence-request-v2", "requests": [{"sourceId": "spec", "expectation": "Adds", "missingEvidence": "A run"}]}""";

    /** Every turn that {@link #heard} has run. */
    final List<Phase> phases = new CopyOnWriteArrayList<>();

    private int hearings;

    @BeforeEach
    void deliver() {
        project.write("SPEC.md", "It prints the sum of two integers.\n");
        project.write("delivery/add.sh", "echo $(($1 + $2))\n");
    }

    public static ObjectNode proposal(String verdict, String ref) {
        return (ObjectNode) Json.parse("""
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

    static String collect(Turn turn) {
        turn.observe(Json.parse(RUN));
        return "It surely passes";
    }

    static String judge(Turn turn) {
        return Json.string(proposal(turn.read("obs:1").orElseThrow().contains("\"42\\n\"") ? "pass" : "fail", "obs:1"));
    }

    /** Evaluates through the Java API, and makes sure that a replay of the record finds the same. */
    Decision heard(String rest, Agent collector, Agent judge) {
        phases.clear();
        out = "heard" + ++hearings;
        Evaluated evaluated =
                evaluation(rest).collector(noted(collector)).judge(noted(judge)).run(project.folder.resolve(out));
        assertThat(evaluated.replay(project.folder.resolve(out + "-again")).decision())
                .usingRecursiveComparison()
                .ignoringFields("usage")
                .isEqualTo(evaluated.decision());
        return evaluated.decision();
    }

    Evaluation evaluation(String rest) {
        return Evaluation.of(project.write("manifest.yaml", HEAD + rest)).environment(project.environment);
    }

    private Agent noted(Agent agent) {
        return turn -> {
            phases.add(turn.phase());
            return agent.answer(turn);
        };
    }

    static String outcome(Decision decision) {
        return decision.execution() + " " + decision.judgment() + " " + decision.failureClass();
    }
}
