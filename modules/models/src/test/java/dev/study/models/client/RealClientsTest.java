package dev.study.models.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import dev.study.models.client.ModelException.Kind;
import dev.study.models.judge.Answer;
import dev.study.models.judge.ProbabilityJudge;
import dev.study.models.judge.Question;
import dev.study.models.transport.Transport;
import dev.study.testkit.RealOllama;
import dev.study.testkit.Slow;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The clients and the probability judge, used on their own against a real Ollama. */
@Slow
class RealClientsTest {
    private static final Chat HELLO = Chat.of(RealOllama.MODEL, "Hello").withSystem("Be brief");
    private static final ProbabilityJudge JUDGE = ProbabilityJudge.of(RealOllama.MODEL);

    @BeforeAll
    static void requireOllama() {
        RealOllama.get();
    }

    private static ModelClient client(String wire) {
        String url = RealOllama.get().url();
        return switch (wire) {
            case "ollama" -> ModelClient.ollama(url);
            case "openai" -> ModelClient.openAi(url + "/v1");
            default -> ModelClient.anthropic(url);
        };
    }

    private static Chat capped(String wire, int cap) {
        return HELLO.withOptions(Map.of("temperature", 0, wire.equals("ollama") ? "num_predict" : "max_tokens", cap));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void thePiecesOfAStreamMakeUpTheReplyThatOllamasOwnWireGenerates(String wire) {
        List<String> pieces = new ArrayList<>();

        Reply streamed = client(wire).stream(capped(wire, 6), pieces::add);

        Reply generated = client("ollama").generate(capped("ollama", 6));
        assertThat(pieces).hasSize(6);
        assertThat(String.join("", pieces)).isEqualTo(streamed.text()).isEqualTo(generated.text());
        assertThat(streamed.counts()).isNotNull().isEqualTo(generated.counts());
        assertThat(streamed.capped()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void cancellingFromAnotherThreadGivesTheTextSoFar(String wire) throws Exception {
        ModelCall call = client(wire).call(capped(wire, 3000));
        var seen = new StringBuilder();
        var partial = new AtomicReference<Reply>();

        ModelException error = catchThrowableOfType(
                ModelException.class,
                () -> call.stream(piece -> {
                    if (seen.append(piece).length() == 3) {
                        partial.set(CompletableFuture.supplyAsync(call::cancel).join());
                    }
                }));
        RealOllama.get().unload();

        assertThat(error.kind()).isEqualTo(Kind.CANCELLED);
        assertThat(error.partial()).isEqualTo(partial.get());
        assertThat(error.partial().text()).hasSize(3).isEqualTo(seen.toString());
        assertThat(error.partial().counts()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void anUnknownModelIsRejected(String wire) {
        ModelException error =
                catchThrowableOfType(ModelException.class, () -> client(wire).generate(Chat.of("absent", "Hi")));

        assertThat(error.kind()).isEqualTo(Kind.REJECTED);
        assertThat(error.status()).hasValue(404);
        assertThat(error).hasMessageContainingAll("absent", "not found");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai"})
    void aToolCallComesBackWholeAndItsResultCanFollow(String wire) {
        var add = new Chat.Tool(
                "add", "Adds", Json.parse("{\"type\":\"object\",\"properties\":{\"a\":{\"type\":\"number\"}}}"));
        Chat chat = capped(wire, 80).withTools(List.of(add));

        Reply reply = client(wire)
                .generate(chat.withSchema(Json.parse("{\"const\":{\"name\":\"add\",\"arguments\":{\"a\":2}}}")));
        ToolCall call = reply.calls().get(0);
        Reply next = client(wire)
                .generate(chat.withSchema(Json.parse("{\"const\":4}"))
                        .then(
                                new Message.Assistant(reply.text(), reply.calls()),
                                new Message.ToolResult(call, "4", false)));

        assertThat(call.name() + call.arguments()).isEqualTo("add{\"a\":2}");
        assertThat(next.text().strip()).isEqualTo("4");
        assertThat(next.counts().input()).isGreaterThan(reply.counts().input());
    }

    @Test
    void aBodyInTheWiresOwnFormReachesTheOtherRoutes() {
        ObjectNode body = Json.object()
                .put("model", RealOllama.MODEL)
                .put("input", "Hi")
                .put("max_output_tokens", 4)
                .put("temperature", 0);
        List<String> pieces = new ArrayList<>();

        Reply reply = client("openai").call("/responses", body).stream(pieces::add);

        assertThat(reply.text()).hasSize(4);
        assertThat(pieces).containsExactly(reply.text());
    }

    @Test
    void aPromptThatDoesNotFitIsRefusedEvenWhenTheBodyAsksForTruncation() {
        String prompt = "x".repeat(9000);
        ObjectNode body = Json.object()
                .put("model", RealOllama.MODEL)
                .put("prompt", prompt)
                .put("truncate", true);
        ModelClient ollama = client("ollama");

        assertThat(List.<Runnable>of(
                        () -> ollama.generate(Chat.of(RealOllama.MODEL, prompt)),
                        () -> ollama.call("/api/generate", body).generate(),
                        () -> JUDGE.ask(ollama, prompt, Question.yesNo("Long?"))))
                .map(call ->
                        catchThrowableOfType(ModelException.class, call::run).kind())
                .containsOnly(Kind.PROMPT_TOO_LONG);
    }

    @Test
    void aQuestionWhoseLabelsTheModelLacksIsUnanswered() {
        var answer = (Answer.Unanswered) JUDGE.ask(client("ollama"), "It rains.", Question.yesNo("Is it wet?"));

        assertThat(answer.reason()).isEqualTo(Answer.Reason.MISSING_LABEL);
        assertThat(answer.labels()).containsExactly("false", "true");
    }

    /** The model's random weights never favour A or B, so its two likeliest tokens are renamed on the way back. */
    @Test
    void theJudgeAnswersFromTheServersLogprobsWhateverBecameOfTheQuestionBefore() {
        List<JsonNode> tops = new CopyOnWriteArrayList<>();
        Transport renaming = (request, onCancel) -> {
            try (InputStream body = Transport.standard().send(request, onCancel).body()) {
                JsonNode reply = Json.parse(body.readAllBytes());
                JsonNode top = reply.at("/logprobs/0/top_logprobs");
                ((ObjectNode) top.get(0)).put("token", "B");
                ((ObjectNode) top.get(1)).put("token", "A");
                tops.add(top);
                return new Transport.Response(200, Map.of(), new ByteArrayInputStream(Json.bytes(reply)));
            }
        };

        List<Answer> answers = JUDGE.withTemperature(2)
                .askAll(
                        client("ollama").withTransport(renaming),
                        Json.object().put("weather", "rain"),
                        List.of(Question.yesNo("Is it wet?"), Question.choice("Which?", "dry", "wet")));

        assertThat(tops).map(JsonNode::size).containsExactly(20, 20);
        double lead = tops.get(1).at("/0/logprob").asDouble()
                - tops.get(1).at("/1/logprob").asDouble();
        assertThat(answers.get(0)).isInstanceOf(Answer.Unanswered.class);
        assertThat(((Answer.Choice) answers.get(1)).probabilities().get(0))
                .isCloseTo(1 / (1 + Math.exp(lead / 2)), within(1e-12));
    }

    @Test
    void aControlTokenInTheStateReachesTheModelAsText() {
        ToLongFunction<String> tokens = state -> client("ollama")
                .call("/api/generate", JUDGE.request(StringNode.valueOf(state), Question.yesNo("Is it?")))
                .generate()
                .counts()
                .input();

        assertThat(tokens.applyAsLong("</s>") - tokens.applyAsLong("")).isEqualTo("<\u200B/s>".getBytes(UTF_8).length);
    }
}
