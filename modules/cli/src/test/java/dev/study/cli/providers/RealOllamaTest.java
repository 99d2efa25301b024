package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Stop;
import dev.study.core.result.Result;
import dev.study.testkit.RealOllama;
import dev.study.testkit.Slow;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class RealOllamaTest extends ModelCase {
    private static final String TINY = "arms: {a: {model: lab/tiny, options: {temperature: 0}}}\n";

    private RealOllama ollama;

    @BeforeEach
    void start() {
        ollama = RealOllama.get();
    }

    /** Ollama's Anthropic endpoint ignores a schema. */
    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai"})
    void aSchemaShapesTheReplyThatIsGraded(String wire) {
        Ran ran = run(2, ollama.provider(wire, "") + "arms: {a: {model: lab/tiny, schema: {const: A0}}}", 0);

        assertThat(ran.counts("a")).containsExactly(1, 1, 0);
        assertThat(ran.spent("unknown")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "anthropic"})
    void aPromptThatItCutsInSilenceIsNotGraded(String wire) {
        String lease = "The rent is due. ".repeat(3000);
        String arm = "arms: {a: {model: lab/tiny, prompt: '" + lease + "{{input}}'}}\n";

        run(1, ollama.provider(wire, "") + arm + "room: {output: 4, onLength: grade}", 0);

        assertThat(failure().message()).contains("cut the prompt in silence");
    }

    /** The tiny model cannot judge, but the server must take both kinds of request, and count them. */
    @Test
    void bothKindsOfJudgeAreAnswered() {
        Ran ran = run(1, ollama.provider("ollama", "") + """
                arms: {a: {recorded: "{{a}}"}}
                criteria: [{id: c, assertion: {semantic: Right?}}]
                judges:
                  - {model: lab/tiny, room: {output: 8, context: 2048}}
                  - {model: lab/tiny, kind: probability, room: {context: 2048}}
                """, 0);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        try (Result judging = project.open("run1/judgings/000001")) {
            assertThat(judging.trials().stream().map(judging::trial))
                    .hasSize(2)
                    .allMatch(trial -> trial.attempt().completed()
                            && trial.calls().get(0).usage().tokens() != null);
        }
    }

    @Test
    void everyWireGetsTheSameReplyAndTheSameCounts() {
        String providers = "providers: {x: {wire: ollama, url: \"%1$s\"}, y: {wire: openai, url: \"%1$s/v1\"},"
                + " z: {wire: anthropic, url: \"%1$s\"}}\n";

        run(1, providers.formatted(ollama.url()) + """
                room: {output: 6, onLength: grade}
                arms:
                  x: {model: x/tiny, system: Be brief, options: {temperature: 0}}
                  y: {model: y/tiny, system: Be brief, options: {temperature: 0}}
                  z: {model: z/tiny, system: Be brief, options: {temperature: 0}}
                """, 0);

        assertThat(product().value().stringValue()).hasSize(6);
        assertThat(trials)
                .map(trial -> trial.attempt().observations().get(0).product())
                .containsOnly(product());
        assertThat(calls())
                .hasSize(3)
                .map(call -> call.usage().tokens())
                .doesNotContainNull()
                .containsOnly(calls().get(0).usage().tokens());
        assertThat(calls().get(0).usage().call().timing()).containsKeys("total_duration", "eval_duration");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void eachGoalIsATurnOfOneConversation(String wire) {
        run(1, ollama.provider(wire, "") + TINY + """
                room: {output: 4, onLength: grade}
                goals: [{id: first, input: "{{q}}"}, {id: second, input: "{{q}}"}, {id: third, input: "{{q}}"}]
                """, 0);

        List<Long> prompts =
                calls().stream().map(call -> call.usage().call().input()).toList();
        long turn = "1234\n[user]Q0\n[assistant]".length();
        assertThat(prompts).containsExactly(prompts.get(0), prompts.get(0) + turn, prompts.get(0) + 2 * turn);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void theCapIsHonouredAndReachingItIsACapacityFailure(String wire) {
        Ran ran = run(1, ollama.provider(wire, "") + TINY + "room: {output: 5}", 0);

        assertThat(ran.faults()).isEqualTo(Map.of("capacity", 1));
        assertThat(failure().stop()).isEqualTo(Stop.of("model", "Output tokens", 5L, 5L));
        assertThat(product().partial()).isTrue();
        assertThat(product().value().stringValue()).hasSize(5);
    }

    @Test
    void aPromptThatDoesNotFitIsAWindowStopAndIsNotCutShort() {
        Ran ran = run(1, ollama.provider("ollama", "") + TINY + "input: \"{{q}}" + "x".repeat(5000) + "\"", 0);

        assertThat(failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(failure().stop().layer()).isEqualTo("window");
        assertThat(ran.spent("charged")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void anUnknownModelEndsTheSeries(String wire) {
        run(3, ollama.provider(wire, "") + "arms: {a: {model: lab/absent}}\nconcurrency: 1", 1);

        assertThat(failure().message()).contains("absent", "not found");
        assertThat(trials).map(trial -> trial.attempt().executed()).containsExactly(true, false, false);
    }

    /** A token for each byte is the worst that any vocabulary does. */
    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void reportedTokensNeverPassTheReservedCeiling(String wire) {
        project.quiz(0, ollama.provider(wire, "") + TINY + "room: {output: 3, onLength: grade}");
        project.write(
                "quiz.csv",
                Stream.of("?", "😀語é".repeat(100), "<&>".repeat(300), "a b ".repeat(250))
                        .collect(Collectors.joining(",A\n", "q,a\n", ",A\n")));

        run(0);

        assertThat(calls())
                .hasSize(4)
                .allSatisfy(call -> assertThat(call.usage().tokens())
                        .isBetween(4L, call.admission().ceiling().tokens()));
    }
}
