package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Product;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.ModelServer.Request;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ModelArmTest extends ModelCase {
    private static final String KEY = "sk-test-4f9a/c2e7";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ollama    | {'model':'org/a:1b','messages':[{'role':'system','content':'Be A0'},{'role':'user','content':'Say Q0'}],'options':{'temperature':0.5,'num_predict':4096},'format':{'type':'string'},'stream':true,'truncate':false,'shift':false}
            openai    | {'model':'org/a:1b','messages':[{'role':'system','content':'Be A0'},{'role':'user','content':'Say Q0'}],'temperature':0.5,'response_format':{'type':'json_schema','json_schema':{'name':'answer','schema':{'type':'string'}}},'stream':true,'max_tokens':4096,'stream_options':{'include_usage':true}}
            anthropic | {'model':'org/a:1b','messages':[{'role':'user','content':'Say Q0'}],'system':'Be A0','temperature':0.5,'output_config':{'format':{'type':'json_schema','schema':{'type':'string'}}},'stream':true,'max_tokens':4096}
            """)
    void systemPromptOptionsAndSchemaAreWrittenInTheWiresOwnForm(String wire, String expected) {
        ModelServer server = serve(request -> ModelServer.say(request, "```json\n\"A0\"\n```"));

        Ran ran = run(1, server.provider(wire, "") + """
                arms:
                  a:
                    model: lab/org/a:1b
                    system: "Be {{a}}"
                    prompt: "Say {{input}}"
                    options: {temperature: 0.5}
                    schema: {type: string}
                """, 0);

        assertThat(server.requests.get(0).body()).isEqualTo(Json.parse(json(expected)));
        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aReplyThatIsNotTheJsonAskedForIsTheArmsOwnFailure() {
        run(
                1,
                serve(ModelServer::quiz).provider("openai", "") + "arms: {a: {model: lab/a, schema: {type: object}}}",
                0);

        assertThat(failure().cause()).isEqualTo(Cause.CONTENT);
        assertThat(product()).isEqualTo(new Product(Json.of("A0"), true));
    }

    @Test
    void ollamaIsToldTheRoomAndOutputIsAtMostHalfOfIt() {
        ModelServer server = serve(ModelServer::quiz);

        run(1, server.provider("ollama", ", keepAlive: 10m") + ARM + "room: {context: 1000, think: false}", 0);

        JsonNode body = server.requests.get(0).body();
        assertThat(body.path("options")).isEqualTo(Json.parse(json("{'num_predict':500,'num_ctx':1000}")));
        assertThat(body.path("think")).hasToString("false");
        assertThat(body.path("keep_alive").asString()).isEqualTo("10m");
        assertThat(server.requests).map(Request::path).containsExactly("/api/chat");
    }

    @Test
    void thinkingIsKeptApartFromTheAnswerAndIsNotSentBack() {
        ModelServer server = serve(request -> ModelServer.say(request, "<think>\nperhaps B\n</think>\n\nA0"));

        Ran ran = run(1, server.arm() + "goals: [{id: first, input: \"{{q}}\"}, {id: second, input: Sure?}]", 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(trials.get(0).evidence())
                .map(row -> Json.text(row.value()))
                .containsExactly("perhaps B", "perhaps B");
        assertThat(server.requests.get(1).body().path("messages"))
                .map(message -> message.path("content").asString())
                .containsExactly("Q0", "A0", "Sure?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void anyTextSurvivesTheWireAndTheJournal(String wire) {
        ModelServer server = serve(request -> ModelServer.say(request, request.prompt()));
        // Long enough for a read to end inside a character.
        String text = "😀語\u2028\u0000\"\\\r\n{{q}}".repeat(2000);
        project.write("texts.jsonl", Json.string(Map.of("q", text)));
        project.write("study.yaml", server.provider(wire, "") + ARM + """
                dataset: texts.jsonl
                input: "{{q}}"
                criteria: [{id: echoed, assertion: {equals: "{{q}}"}}]
                """);

        assertThat(run(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(product().value().stringValue()).isEqualTo(text);
    }

    @Test
    void halfACharacterInAReplyIsStoredAndTheConversationGoesOn() {
        ModelServer server = serve(request -> ModelServer.events(
                json("{'choices':[{'delta':{'content':'\\ud83d'}}]}"),
                json("{'choices':[{'delta':{'content':'\\ude00 \\ud83d and \\ude00 \\ud83d'}}]}"),
                "[DONE]"));

        Ran ran = run(1, server.arm() + "goals: [{id: first, input: \"{{q}}\"}, {id: second, input: More}]", 0);

        // Hosted providers reject a request that holds a lone surrogate.
        String mended = "😀 \uFFFD and \uFFFD \uFFFD";
        assertThat(ran.counts("a")).containsExactly(0, 1, 0);
        assertThat(product().value().stringValue()).isEqualTo(mended);
        assertThat(server.requests.get(1).body().at("/messages/1/content").stringValue())
                .isEqualTo(mended);
    }

    @Test
    void theBuiltInProvidersHonourTheirUsualVariables() {
        ModelServer server = serve(ModelServer::quiz);
        project.environment.putAll(Map.of(
                "OPENAI_BASE_URL", server.url() + "/v1/",
                "OPENAI_API_KEY", KEY + "-openai\n",
                "ANTHROPIC_BASE_URL", server.url(),
                "ANTHROPIC_API_KEY", KEY + "-anthropic",
                "OLLAMA_HOST", server.url().replace("http://", "")));

        run(1, "arms: {a: {model: openai/gpt-5}, b: {model: anthropic/b}, c: {model: ollama/c}}\nconcurrency: 1", 0);

        assertThat(server.requests)
                .map(Request::path)
                .containsExactly("/v1/chat/completions", "/v1/messages", "/api/chat");
        Request openAi = server.requests.get(0);
        Request anthropic = server.requests.get(1);
        assertThat(openAi.headers()).containsEntry("authorization", "Bearer " + KEY + "-openai");
        assertThat(openAi.body().path("max_completion_tokens").asInt()).isEqualTo(16_384);
        assertThat(anthropic.headers())
                .containsEntry("x-api-key", KEY + "-anthropic")
                .containsKey("anthropic-version")
                .doesNotContainKey("authorization");
        assertThat(anthropic.body().path("max_tokens").asInt()).isEqualTo(16_384);
        assertThat(server.requests.get(2).headers()).doesNotContainKeys("authorization", "x-api-key");
    }

    @Test
    void aBuiltInKeyDoesNotFollowAnAddressFromTheStudyFile() {
        ModelServer server = serve(ModelServer::quiz);
        project.environment.put("OPENAI_API_KEY", KEY);

        run(1, "providers: {openai: {url: \"" + server.url() + "\"}}\narms: {a: {model: openai/a}}", 0);

        assertThat(server.requests.get(0).headers()).doesNotContainKey("authorization");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 401})
    void aKeyIsNeverStoredOrPrintedEvenWhenTheProviderEchoesIt(int status) {
        ModelServer server = serve(request -> {
            String echo = request.headers().get("authorization") + " "
                    + request.headers().get("x-team-token");
            Answer answer = status == 200 ? ModelServer.say(request, echo) : Answer.error(status, echo);
            return new Answer(status, Map.of("x-request-id", echo, "set-cookie", echo), answer.body());
        });
        project.environment.put("LAB_KEY", KEY);

        Ran ran = run(
                1,
                server.provider("openai", ", keyEnv: LAB_KEY, headers: {X-Team-Token: typed-4f9a-in}") + ARM,
                status == 200 ? 0 : 1);
        Ran shown = project.study("show", "run1", "r1-s1-a1");

        assertThat(server.requests.get(0).headers())
                .containsEntry("authorization", "Bearer " + KEY)
                .containsEntry("x-team-token", "typed-4f9a-in");
        assertThat(shown.out()).contains("[redacted]");
        assertThat(List.of(ran.out(), ran.err(), shown.out(), project.stored("run1")))
                .noneMatch(text -> text.contains("4f9a"));
    }

    @ParameterizedTest
    @CsvSource({"mine, max_completion_tokens, max_tokens", "gpt-5, max_tokens, max_completion_tokens"})
    void aProviderMayNameTheFieldOfItsCap(String model, String field, String other) {
        ModelServer server = serve(ModelServer::quiz);
        String arm = "arms: {a: {model: lab/%s, options: {%s: 500}}}".formatted(model, other);

        run(1, server.provider("openai", ", capField: " + field) + arm, 0);

        assertThat(server.requests.get(0).body().path(field).asInt()).isEqualTo(500);
        assertThat(server.requests.get(0).body().has(other)).isFalse();
    }

    @Test
    void aUsualKeyIsMaskedThoughItsProviderHasAnAddressThatIsNotSentIt() {
        ModelServer server = serve(request -> ModelServer.say(request, KEY));
        project.environment.put("OPENAI_API_KEY", KEY);

        run(1, "providers: {openai: {url: '%s/v1'}}\narms: {a: {model: openai/a}}".formatted(server.url()), 0);

        assertThat(server.requests.get(0).headers()).doesNotContainKey("authorization");
        assertThat(project.stored("run1")).doesNotContain(KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | model: a                                       | provider/name
            ''                  | model: lap/a                                   | lab
            ', keyEnv: LAB_KEY' | model: lab/a                                   | export LAB_KEY
            ', keyEnv: sk-4f9a' | model: lab/a                                   | not the key itself
            ', capField: max_tokens' | model: lab/a                              | for the openai wire
            ''                  | model: lab/a, options: {temprature: 0}         | temperature
            ''                  | model: lab/a, options: {max_tokens: 9}         | room: {output
            ''                  | model: lab/a, options: {temperature: "0,7"}    | a number
            ''                  | model: lab/a, options: {stop: END}             | a list
            ''                  | model: lab/a, options: {num_predict: -1}       | room: {output
            ''                  | model: lab/a, prompt: "{{nope}}"               | nope
            ''                  | model: lab/a, room: {context: 100, output: 100} | no space for input
            """)
    void aMistakeInAnArmIsRefusedWithItsPlaceBeforeAnythingIsSent(String provider, String arm, String said) {
        ModelServer server = serve(ModelServer::quiz);

        String refusal = refusal(server.provider("ollama", provider) + "arms: {a: {" + arm + "}}");

        assertThat(refusal).contains("study:CONFIG", "study.yaml:", said).doesNotContain("4f9a");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void theLeadNamesTheCapThatAnArmSetItself() {
        ModelServer capping = serve(request ->
                ModelServer.Answer.ok(json("{'message': {'content': 'A'}, 'done': true, 'done_reason': 'length'}")));
        project.quiz(1, capping.provider("ollama", "") + "arms: {a: {model: lab/a, options: {num_predict: 5}}}");

        assertThat(project.study("run", "study.yaml").exits(0).out().replaceAll("\\s+", " "))
                .contains("(raise the arm's own num_predict)")
                .doesNotContain("room.output");
    }
}
