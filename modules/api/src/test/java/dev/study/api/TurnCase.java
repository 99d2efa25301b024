package dev.study.api;

import static dev.study.testkit.Adder.RUN;
import static dev.study.testkit.Adder.proposal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Turn;
import dev.study.evaluator.Turn.Phase;
import dev.study.testkit.Adder;
import dev.study.testkit.DeliveryCase;
import dev.study.testkit.TestFolder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;

/** An adder to judge, and the answers that scripted agents give about it. */
abstract class TurnCase extends DeliveryCase<TestFolder> {
    static final String ASK = """
            {"format": "evidence-request-v2", "requests": [{"sourceId": "spec", "expectation": "Adds", "missingEvidence": "A run"}]}""";

    /** Every turn that {@link #heard} has run. */
    final List<Phase> phases = new CopyOnWriteArrayList<>();

    private int hearings;

    TurnCase() {
        super(TestFolder::new);
    }

    @BeforeEach
    void deliver() {
        Adder.deliver(project);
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
