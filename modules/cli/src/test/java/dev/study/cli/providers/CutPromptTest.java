package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.cli.grading.JudgeCase;
import dev.study.core.Cause;
import dev.study.models.chat.Chat;
import dev.study.models.client.ModelClient;
import dev.study.models.client.ModelException;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that drop part of a prompt and answer all the same. */
class CutPromptTest extends ModelCase {
    private static final String LEASE = "The lease says that the rent is due. ".repeat(900);
    private static final String CUT = "the server cut the prompt in silence: it counted 2,050 tokens";

    private ModelServer counting(String tokens, String reply) {
        return serve(request -> Answer.ok(ModelServer.say(request, reply).body().replace(":20,", ":" + tokens + ",")));
    }

    private static String arm(String system) {
        return "arms: {a: {model: lab/a, system: \"" + system + "\"}}\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "anthropic", "ollama"})
    void anArmsCutPromptIsAWindowFailure(String wire) {
        Ran ran = run(1, counting("2050", "A0").provider(wire, "") + arm(LEASE), 0);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(failure().cause()).isEqualTo(Cause.CAPACITY);
        assertThat(failure().stop().layer()).isEqualTo("window");
        assertThat(failure().message()).contains(CUT);
        assertThat(ran.spent("tokens")).isEqualTo(2090);
    }

    @Test
    void cachedTokensCountAndPaddingDoesNot() {
        String cached = counting("1200,\"cache_read_input_tokens\":7000", "A0").provider("anthropic", "");
        assertThat(run(1, cached + arm(LEASE), 0).counts("a")).containsExactly(1, 0, 0);

        String table = ("cell" + " ".repeat(60)).repeat(1000);
        assertThat(run(1, counting("2050", "A0").provider("openai", "") + arm(table), 0)
                        .counts("a"))
                .containsExactly(1, 0, 0);
    }

    @Test
    void aProgramsCutPromptIsOneTooAndItsPicturesAreNoText() {
        project.write("ask.py", """
                import json, os, sys, urllib.request
                part = {"type": "text", "text": "The rent is due. " * 2000}
                if sys.stdin.read().strip() == "Q1":
                    part = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 40000}}
                body = json.dumps({"model": "a", "messages": [{"role": "user", "content": [part]}]})
                try:
                    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body.encode())
                finally:
                    print("A1")
                """);
        String arm = "arms: {a: {command: [python3, ask.py], provider: lab}}\n";

        assertThat(run(2, counting("2050", "").provider("openai", "") + arm, 0).counts("a"))
                .containsExactly(1, 0, 1);
        assertThat(failure().message()).contains(CUT);
    }

    @Test
    void aJudgeThatSawPartOfAnOutputDecidesNothing() {
        ModelServer server = counting("2050", json("{'reason': 'seen', 'verdict': 'achieved'}"));
        String study = server.provider("openai", "") + "arms: {a: {recorded: \"" + LEASE + "\"}}\n";

        assertThat(run(1, study + JudgeCase.ASKED + JudgeCase.JUDGE, 0).counts("a"))
                .containsExactly(0, 0, 1);
        assertThat(project.stored(lastResult() + "/gradings")).contains(CUT);
    }

    @Test
    void theJavaClientThrows() {
        ModelClient client = ModelClient.openAi(counting("2050", "yes").url());

        assertThatThrownBy(() -> client.generate(Chat.of("a", LEASE)))
                .isInstanceOfSatisfying(
                        ModelException.class, e -> assertThat(e.kind()).isEqualTo(ModelException.Kind.PROMPT_TOO_LONG))
                .hasMessageContaining(CUT);
    }
}
