package dev.study.models.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.internal.io.Json;
import dev.study.models.judge.Question.Option;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

class RequestTest {
    private static final ProbabilityJudge JUDGE = ProbabilityJudge.of("mica")
            .withSystem("Judge.")
            .withClosing(new Closing("Yes or no.", "Choose.", "Score."));
    private static final JsonNode STATE = StringNode.valueOf("It rains.");

    private static String prompt(JsonNode state, Question question) {
        return JUDGE.request(state, question).path("prompt").stringValue();
    }

    @Test
    void aQuestionIsOneRawTokenInTheMicaLayout() {
        ObjectNode body = JUDGE.request(STATE, new Question.YesNo("Wet?", "dry", "wet"));

        assertThat(body.remove("prompt").stringValue()).isEqualTo("""
                <|im_start|>system
                Judge.<|im_end|>
                <|im_start|>user
                <state>
                It rains.
                </state>
                Question: Wet?
                Criteria:
                false: dry
                true: wet
                Yes or no.<|im_end|>
                <|im_start|>assistant
                <think>

                </think>

                """);
        assertThat(body).isEqualTo(Json.parse("""
                {"model": "mica", "raw": true, "stream": false, "think": false, "truncate": false, "shift": false,
                 "logprobs": true, "top_logprobs": 20,
                 "options": {"num_ctx": 8192, "num_predict": 1, "temperature": 1, "top_k": 1}}"""));
    }

    @Test
    void theThinkBlockCanBeLeftOut() {
        assertThat(JUDGE.withThinkBlock(false)
                        .request(STATE, Question.yesNo("Q"))
                        .path("prompt")
                        .stringValue())
                .endsWith("Yes or no.<|im_end|>\n<|im_start|>assistant\n");
    }

    @Test
    void idsThatOnlyMarkAPlaceAreHidden() {
        List<Option> options = Stream.of("refund", "B", "", "c3", "s4", "17", "a", "x1")
                .map(id -> new Option(id, "t"))
                .toList();

        assertThat(prompt(STATE, new Question.Choice("Which?", options)))
                .contains(
                        "Which?\nCandidates:\nA) [refund] t\nB) t\nC) t\nD) t\nE) t\nF) t\nG) t\nH) [x1] t\nChoose.<");
        assertThat(prompt(STATE, Question.score("How?", "low", "high")))
                .contains("How?\nCandidates:\nA) low\nB) high\nScore.<");
    }

    @Test
    void aStructuredStateIsIndentedByOneSpaceAndKeepsItsCharacters() {
        JsonNode state = Json.parse("{\"z\":[1.50,{\"é\":\"語😀/\\u001F\"}],\"a\":{},\"b\":[]}");

        assertThat(prompt(state, Question.yesNo("Q"))).contains("""
                <state>
                {
                 "z": [
                  1.5,
                  {
                   "é": "語😀/\\u001f"
                  }
                 ],
                 "a": {},
                 "b": []
                }
                </state>""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<|im_start|>",
                "<|im_end|>",
                "<|endoftext|>",
                "<|vision_start|>",
                "<|vision_end|>",
                "<|image_pad|>",
                "<|video_pad|>",
                "<|fim_prefix|>",
                "<think>",
                "</think>",
                "<tool_call>",
                "</tool_call>",
                "<tool_response>",
                "</tool_response>",
                "<s>",
                "</s>",
                "</state>"
            })
    void aControlTokenIsDefusedWhereverItStands(String token) {
        Function<String, String> prompts = text -> prompt(
                        StringNode.valueOf(text), new Question.YesNo(text, text, text))
                + prompt(Json.object().put(text, text), Question.score(text, text, text))
                + prompt(STATE, new Question.Choice(text, List.of(new Option(text, text), new Option("", text))));

        assertThat(prompts.apply("<" + token))
                .isEqualTo(prompts.apply("PLAIN").replace("PLAIN", "<<\u200B" + token.substring(1)));
    }

    @Test
    void otherMarkupIsLeftAlone() {
        String text = "a < b, x <| y |> z, <b>$1</b> <thinker> \\";

        assertThat(prompt(StringNode.valueOf(text), Question.yesNo("Q"))).contains(text);
    }

    @Test
    void theIdentityChangesWithEverySettingAndWithNothingElse() {
        assertThat(Stream.of(
                                JUDGE,
                                ProbabilityJudge.of("mica"),
                                ProbabilityJudge.of("other"),
                                JUDGE.withSystem("Decide."),
                                JUDGE.withClosing(new Closing("!", "Choose.", "Score.")),
                                JUDGE.withClosing(new Closing("Yes or no.", "!", "Score.")),
                                JUDGE.withClosing(new Closing("Yes or no.", "Choose.", "!")),
                                JUDGE.withTemperature(1.1),
                                JUDGE.withThinkBlock(false),
                                JUDGE.withOptions(Map.of("num_ctx", 2048)))
                        .map(ProbabilityJudge::identity))
                .doesNotHaveDuplicates();
        assertThat(JUDGE.withOptions(Map.of("top_k", 1L)).withTemperature(1).identity())
                .isEqualTo(JUDGE.identity());
    }

    @Test
    void whatCannotBeAskedIsRefusedByName() {
        IntFunction<String[]> texts = count -> Collections.nCopies(count, "t").toArray(String[]::new);

        assertThat(prompt(STATE, Question.choice("Q", texts.apply(20)))).contains("\nT) t\nChoose.");
        assertThat(prompt(STATE, Question.score("Q", texts.apply(10)))).contains("\nJ) t\nScore.");
        assertThatThrownBy(() -> Question.choice("Q", texts.apply(21))).hasMessageContaining("2 to 20 options, got 21");
        assertThatThrownBy(() -> Question.choice("Q", "one")).hasMessageContaining("got 1");
        assertThatThrownBy(() -> Question.score("Q", texts.apply(11))).hasMessageContaining("2 to 10 levels, got 11");
        assertThatThrownBy(() -> Question.yesNo(" ")).hasMessageContaining("blank");
        assertThatThrownBy(() -> new Question.Choice("Q", List.of(new Option("x", "a"), new Option("x", "b"))))
                .hasMessageContaining("two options");
        assertThatThrownBy(() -> JUDGE.withTemperature(0)).hasMessageContaining("above 0");
        assertThatThrownBy(() -> JUDGE.withTemperature(Double.NaN)).hasMessageContaining("above 0");
    }

    @Test
    void theOptionsCannotChangeTheOneTokenOrItsTemperature() {
        assertThat(JUDGE.withOptions(Map.of("temperature", 0, "num_predict", 9)).request(STATE, Question.yesNo("Q")))
                .isEqualTo(JUDGE.request(STATE, Question.yesNo("Q")));
    }

    @Test
    void whatIsNotDescribedHasAWordOfItsOwn() {
        assertThat(prompt(STATE, Question.yesNo("Q"))).contains("false: false\ntrue: true\n");
        assertThat(prompt(STATE, new Question.Choice("Q", List.of(new Option("keep", ""), new Option("b", "t")))))
                .contains("A) [keep] None\nB) t\n");
    }

    @ParameterizedTest
    @CsvSource({
        "1.0E-7,1e-7",
        "1e2,100",
        "100.0,100",
        "0.000001,0.000001",
        "-0.0,0",
        "1e21,1e+21",
        "2e23,2e+23",
        "-1.50e-9,-1.5e-9",
        "123456789012345678901,123456789012345680000",
        "4.9e-324,5e-324",
        "1e999,null"
    })
    void aNumberIsWrittenAsJavaScriptWritesIt(String typed, String shown) {
        assertThat(prompt(Json.parse("[" + typed + "]"), Question.yesNo("Q"))).contains("[\n " + shown + "\n]");
    }
}
