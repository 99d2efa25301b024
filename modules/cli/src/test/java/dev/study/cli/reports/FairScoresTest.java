package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing but an arm's own doing lowers its score, and no reply costs a run its result. */
@Slow
class FairScoresTest extends ModelCase {
    private static final String COUNTED = "\nfailures: {capacity: unsuccessful}\nroom: {output: 50}\n";

    @ParameterizedTest
    @CsvSource({"504, goal: {calls: 1}", "504, trial: {tokens: 600}"})
    void aLimitThatAProvidersErrorsUsedUpIsUnknownAndIsRunAgainByReuse(int status, String limit) {
        var outage = new AtomicBoolean(true);
        ModelServer server = serve(request -> outage.get() ? busy(status) : ModelServer.quiz(request));

        Ran ran = run(1, server.arm() + COUNTED + "bounds: {" + limit + "}", 0);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(ran.json().at("/unknowns/0/reason").asString()).contains("a provider's errors");
        outage.set(false);
        assertThat(project.run("--reuse", "run1").exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aProviderThatHangsIsNoWrongAnswer() {
        ModelServer server = serve(request -> {
            new CountDownLatch(1).await();
            return ModelServer.quiz(request);
        });

        Ran ran = run(1, server.arm() + "failures: {deadline: unsuccessful}\nbounds: {request: {duration: 300ms}}", 0);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
    }

    @Test
    void aKeyThatAReplySpellsOverSeveralEventsIsNotKept() {
        project.environment.put("LAB_KEY", "sk-firsthalf-secondhalf");
        String event = "{\"choices\":[{\"delta\":{\"content\":\"%s\"}}]}";
        ModelServer server = serve(request ->
                ModelServer.events(event.formatted("sk-firsthalf"), event.formatted("-secondhalf"), "[DONE]"));

        Ran ran = run(1, server.provider("openai", ", keyEnv: LAB_KEY") + "arms: {a: {model: lab/a}}", 1);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(project.stored("run1")).doesNotContain("firsthalf", "secondhalf");
    }

    @Test
    void anErrorThatCostNoTokensDoesNotExcuseATokenLimit() {
        var outage = new AtomicBoolean(true);
        ModelServer server = serve(request -> outage.getAndSet(false) ? busy(503) : ModelServer.quiz(request));
        String goals = "goals: [{id: short, input: \"{{q}}\"}, {id: long, input: " + "x".repeat(900) + "}]\n";

        Ran ran = run(1, server.arm() + COUNTED + goals + "bounds: {trial: {tokens: 900}}", 0);

        assertThat(server.requests).hasSize(2);
        assertThat(ran.counts("a")).containsExactly(0, 1, 0);
        assertThat(failure().message()).contains("bounds.trial.tokens", "room.output");
    }

    @Test
    void aKeyThatAScenarioHoldsIsRefusedAndNotMaskedIntoAWrongAnswer() {
        project.environment.put("DB_PASSWORD", "postgres");
        project.write("study.yaml", """
                scenarios: [{id: db, input: postgres is a database}]
                arms: {a: {command: [cat], passEnv: [DB_PASSWORD]}}
                criteria: [{id: right, assertion: {regex: "p.*s is"}}]
                """);

        assertThat(project.run().exits(64).err())
                .contains("study.yaml:1", "holds a key or a passEnv value", "[redacted] is a database")
                .doesNotContain("postgres");
    }

    @Test
    void aMissOnTextInWhichAVariableWasMaskedIsUnknown() {
        project.environment.put("DB_PASSWORD", "postgres");
        project.write("study.yaml", """
                scenarios: [{id: one, input: post}]
                arms:
                  says: {command: [sh, -c, 'echo "$(cat)gres"'], passEnv: [DB_PASSWORD], keep: changes}
                  keeps: {command: [sh, -c, 'echo "$(cat)gres" > out'], keep: changes}
                  wrong: {command: [cat], keep: changes}
                criteria:
                  - {id: right, assertion: {any: [{regex: "pos+tgres"}, {file: out, assertion: {regex: "pos+tgres"}}]}}
                """);

        Project.Ran ran = project.run().exits(0);

        assertThat(List.of(ran.counts("says"), ran.counts("keeps"))).containsOnly(List.of(0, 0, 1));
        assertThat(ran.counts("wrong")).containsExactly(0, 1, 0);
    }

    @Test
    void maskingIsInDoubtOnlyWhereAnAssertionCouldHaveReadIt() {
        project.environment.put("DB_PASSWORD", "postgres");
        project.write("study.yaml", """
                scenarios: [{id: one, input: post}]
                arms:
                  says: {command: [sh, -c, 'echo $DB_PASSWORD'], passEnv: [DB_PASSWORD]}
                  logs: {command: [sh, -c, 'echo $DB_PASSWORD > log; cat'], passEnv: [DB_PASSWORD], keep: changes}
                criteria:
                  - {id: right, assertion: {regex: "pos+tgres"}}
                  - {id: discreet, assertion: {not: {regex: "pos+tgres"}}}
                score: judgments
                """);

        Project.Ran ran = project.run().exits(0);

        assertThat(ran.counts("says")).containsExactly(0, 0, 2);
        assertThat(ran.counts("logs")).containsExactly(1, 1, 0);
    }

    @Test
    void aWellKnownPlaceholderForAKeyAltersNoOutput() {
        ModelServer server = serve(request -> ModelServer.say(request, "anything else"));
        project.environment.put("OPENAI_API_KEY", "anything");
        project.write("study.yaml", """
                scenarios: [{id: one, input: Say anything}]
                providers: {openai: {url: '%s/v1'}}
                arms: {a: {model: openai/a}}
                criteria: [{id: right, assertion: {equals: anything else}}]
                """.formatted(server.url()));

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aReplyOfAnyDepthLeavesAResultThatCanBeRead() {
        ModelServer server = serve(request -> {
            int depth = 200 + Integer.parseInt(request.prompt().substring(1));
            return ModelServer.say(request, "[".repeat(depth) + "]".repeat(depth));
        });

        Ran ran = run(25, server.provider("openai", "") + "arms: {a: {model: lab/a, schema: {type: array}}}", 0);

        assertThat(ran.faults()).isEqualTo(Map.of("content", 14));
    }

    private static Answer busy(int status) {
        return new Answer(status, Map.of("retry-after", "0"), "busy");
    }
}
