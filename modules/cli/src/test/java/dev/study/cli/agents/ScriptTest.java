package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.StringNode;

class ScriptTest extends AgentCase {
    private static final String QUOTING = """
            arms:
              a:
                tools: [{name: echo, command: [cat]}]
                script:
                  - toolCalls: [{name: echo, arguments: {said: "{{a}}"}}]
                  - "{{tools.echo.said}}"
            """;

    @Test
    void eachTrialPlaysTheScriptFromItsStartAndCostsNoMoney() {
        Ran ran = run(3, QUOTING + "bounds: {series: {usd: 0.01}}", 0);

        assertThat(ran.counts("a")).containsExactly(3, 0, 0);
        assertThat(ran.spent("tokens")).isPositive();
        assertThat(ran.spent("unknown")).isZero();
    }

    @Test
    void aScriptGoesOnFromWhereARecordingEnds() {
        run(1, QUOTING, 0);

        Ran ran = project.run("--replay", "run1", "--prefix", "{\"r1-s1-a1\": 1}", "--offline", "false")
                .exits(0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(ran.spent("replayed")).isEqualTo(1);
    }

    @Test
    void aTruncatedReplyIsCutAtTheCap() {
        run(1, "arms: {a: {script: [{content: A, truncated: true}]}}", 0);

        assertThat(failure().stop().layer()).isEqualTo("model");
        assertThat(product()).isEqualTo(new Product(StringNode.valueOf("A"), true));
    }

    @Test
    void theCallsOfACutReplyAreNotRun() {
        run(
                1,
                "room: {onLength: grade}\narms: {a: {tools: [{name: t, command: [cat]}],"
                        + " script: [{content: A0, toolCalls: [{name: t}], truncated: true}]}}",
                0);

        assertThat(rows("tool")).isEmpty();
        assertThat(product().value().stringValue()).isEqualTo("A0");
    }

    @Test
    void aScriptThatRunsOutSaysSo() {
        run(1, "arms: {a: {script: [{toolCalls: [{name: t}]}]}}", 1);

        assertThat(failure())
                .isEqualTo(Failure.of(Cause.INFRASTRUCTURE, "the script has run out: request 2 has no reply"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                     | the script has no reply
            Hello                  | must be a list
            ["{{tools.t}}"]        | quotes no call of an earlier reply
            ["{{nope}}"]           | no field "nope"
            [{contnet: A}]         | did you mean "content"?
            [{toolCalls: [{id: a}]}] | "name" is missing
            """)
    void aMistakeInAScriptIsRefused(String script, String message) {
        assertThat(refusal("arms: {a: {script: " + script + "}}")).contains(message);
    }

    @Test
    void aReplyWithAVeryLongKeyIsReadBack() {
        String key = "語".repeat(20_000);

        run(1, "arms: {a: {schema: {}, script: ['{\"" + key + "\": 1}']}}", 0);

        assertThat(product().value().propertyNames()).containsExactly(key);
    }
}
