package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.ALL_PROVIDERS;
import static dev.study.testkit.Endpoint.OLLAMA_CHAT;
import static dev.study.testkit.Endpoint.OPENAI_CHAT;
import static dev.study.testkit.Endpoint.json;
import static dev.study.testkit.Endpoint.providers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Evidence;
import dev.study.core.internal.io.Json;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.Endpoint;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tool calls and results that are seen on the wire. The model {@code calling} calls {@code add}; any other answers. */
@Slow
class GatewayToolsTest {
    private static final String CALL = "{'id':'c1','function':{'name':'add','arguments':{'a':1}}}";
    private static final String QUOTED = "'{\\'a\\':1}'";
    private static final String CHAT_CALL =
            "{'index':0,'id':'c1','function':{'name':'add','arguments':" + QUOTED + "}}";
    private static final String RESPONSES_CALL =
            "{'type':'function_call','call_id':'c1','name':'add','arguments':" + QUOTED + "}";
    private static final String ANTHROPIC_CALL = "{'type':'tool_use','id':'c1','name':'add','input':{'a':1}}";
    private static final String USER = "{'role':'user','content':'Q0'}";

    private final ModelServer server =
            new ModelServer(request -> request.model().equals("calling") ? call(request) : Endpoint.answer(request));
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    private static Answer call(ModelServer.Request request) {
        boolean stream = request.body().path("stream").asBoolean();
        String response = "{'status':'completed','output':[" + RESPONSES_CALL + "]}";
        return switch (request.path()) {
            case "/api/chat" -> Answer.ok(json("{'message':{'tool_calls':[" + CALL + "]},'done':true}\n"));
            case "/v1/responses" ->
                stream
                        ? events("{'type':'response.completed','response':" + response + "}")
                        : Answer.ok(json(response));
            case "/v1/messages" ->
                stream
                        ? events(
                                "{'type':'message_start','message':{}}",
                                "{'type':'content_block_start','index':0,'content_block':{'type':'tool_use','id':'c1','name':'add','input':{}}}",
                                "{'type':'content_block_delta','index':0,'delta':{'partial_json':'{\\'a'}}",
                                "{'type':'content_block_delta','index':0,'delta':{'partial_json':'\\':1}'}}",
                                "{'type':'message_stop'}")
                        : Answer.ok(json("{'content':[" + ANTHROPIC_CALL + "],'stop_reason':'tool_use'}"));
            default ->
                stream
                        ? events(
                                "{'choices':[{'delta':{'tool_calls':[{'index':0,'id':'c1','function':{'name':'add','arguments':'{\\'a'}}]}}]}",
                                "{'choices':[{'delta':{'tool_calls':[{'index':0,'function':{'arguments':'\\':1}'}}]},'finish_reason':'tool_calls'}]}",
                                "[DONE]")
                        : Answer.ok(json("{'choices':[{'message':{'tool_calls':[" + CHAT_CALL
                                + "]},'finish_reason':'tool_calls'}]}"));
        };
    }

    private static Answer events(String... data) {
        return ModelServer.events(Stream.of(data).map(Endpoint::json).toArray(String[]::new));
    }

    /** The model's call and the tool's result, as a later request carries them. Ollama's clients send no id. */
    private static String used(Endpoint endpoint, String result) {
        return switch (endpoint) {
            case OPENAI_CHAT ->
                "{'role':'assistant','tool_calls':[" + CHAT_CALL + "]},{'role':'tool','tool_call_id':'c1','content':'"
                        + result + "'}";
            case OPENAI_RESPONSES ->
                RESPONSES_CALL + ",{'type':'function_call_output','call_id':'c1','output':'" + result + "'}";
            case ANTHROPIC ->
                "{'role':'assistant','content':[" + ANTHROPIC_CALL
                        + "]},{'role':'user','content':[{'type':'tool_result'," + "'tool_use_id':'c1','content':'"
                        + result + "','is_error':" + result.equals("broken") + "}]}";
            default -> "{'role':'assistant','tool_calls':[" + CALL + "]},{'role':'tool','content':'" + result + "'}";
        };
    }

    private static String conversation(Endpoint endpoint, String model, boolean stream, String... results) {
        String key = endpoint == Endpoint.OPENAI_RESPONSES ? "input" : "messages";
        String history =
                Stream.of(results).map(result -> "," + used(endpoint, result)).collect(Collectors.joining());
        return json("{'model':'%s','stream':%s,'%s':[%s%s]}".formatted(model, stream, key, USER, history));
    }

    private OpenTrials trials(int count, String rest) throws IOException {
        return new OpenTrials(project, count, ALL_PROVIDERS, providers(server.url(), "") + rest);
    }

    private static List<JsonNode> rows(TrialRecord trial) {
        return trial.evidence().stream()
                .filter(row -> row.event().equals("tool"))
                .map(Evidence::value)
                .toList();
    }

    private static JsonNode row(String rest) {
        return Json.parse(json("{'id':'c1','name':'add','arguments':{'a':1}," + rest + "}"));
    }

    @Test
    void callsAndResultsOnEachWireAreGradedAndShown() throws Exception {
        List<Endpoint> endpoints = List.of(OLLAMA_CHAT, OPENAI_CHAT, Endpoint.OPENAI_RESPONSES, Endpoint.ANTHROPIC);
        String criteria = """
                criteria:
                  - {id: called, assertion: {tool: add, arguments: {a: 1}, success: true, count: 2}}
                  - {id: result, assertion: {evidence: tool, value: {value: second}, count: 1}}
                  - {id: told, assertion: {request: first, count: 2}}
                  - {id: other, assertion: {tool: subtract}}
                """;
        try (var open = trials(endpoints.size(), criteria)) {
            for (int i = 0; i < endpoints.size(); i++) {
                Endpoint endpoint = endpoints.get(i);
                open.post(i + 1, endpoint.path, conversation(endpoint, "calling", false));
                open.post(i + 1, endpoint.path, conversation(endpoint, "calling", true, "first"));
                open.post(i + 1, endpoint.path, conversation(endpoint, "m", true, "first", "second"));
            }
            open.finish().exits(0);
        }
        for (int i = 1; i <= endpoints.size(); i++) {
            String shown =
                    project.study("show", "result", "r1-s" + i + "-a1").exits(0).out();
            List<String> lines = shown.lines()
                    .map(line -> line.strip().replaceAll(" +", " "))
                    .toList();
            assertThat(lines.stream().filter(line -> line.matches("(user|calls|tool|assistant)\\b.*")))
                    .as(shown)
                    .containsExactly(
                            "user Q0",
                            "calls add {\"a\":1}",
                            "tool first",
                            "calls add {\"a\":1}",
                            "tool second",
                            "assistant A0");
            assertThat(shown.replaceAll(" +", " "))
                    .contains("achieved called", "achieved result", "achieved told", "unsuccessful other");
        }
    }

    @Test
    void aFailedToolKeepsItsErrorAndAnUnansweredCallHasNoSuccess() throws Exception {
        try (var open = trials(1, "")) {
            open.post(1, "/v1/messages", conversation(Endpoint.ANTHROPIC, "calling", false));
            open.post(1, "/v1/messages", conversation(Endpoint.ANTHROPIC, "calling", false, "broken"));

            assertThat(rows(open.record(1)))
                    .containsExactly(row("'success':false,'error':'broken'"), row("'success':null"));
        }
    }

    @Test
    void aResultIsMatchedToItsOwnCallThoughIdsAreMissingOrRepeat() throws Exception {
        try (var open = trials(2, "")) {
            for (Endpoint endpoint : List.of(OLLAMA_CHAT, OPENAI_CHAT)) {
                int trial = endpoint == OLLAMA_CHAT ? 1 : 2;
                // The first reply is thrown away, and both conversations begin with a worked example.
                open.post(trial, endpoint.path, conversation(endpoint, "calling", false, "example"));
                for (int again = 0; again < 2; again++) {
                    open.post(trial, endpoint.path, conversation(endpoint, "calling", false, "example"));
                    open.post(trial, endpoint.path, conversation(endpoint, "m", false, "example", "real"));
                }
            }
            JsonNode real = row("'success':true,'value':'real'");
            assertThat(rows(open.record(1))).containsExactly(row("'success':null"), real, real);
            assertThat(rows(open.record(2))).containsExactly(row("'success':null"), real, real);
        }
    }

    @Test
    void conversationsThatOverlapKeepTheirOwnResultsThoughIdsAreMissing() throws Exception {
        ModelServer.Script byPrompt = request -> request.model().equals("calling")
                ? Answer.ok(call(request).body().replace("\"a\":1", "\"a\":" + request.prompt()))
                : Endpoint.answer(request);
        try (var lab = new ModelServer(byPrompt);
                var open = new OpenTrials(project, 1, ALL_PROVIDERS, providers(lab.url(), ""))) {
            for (String a : List.of("1", "2")) {
                open.post(
                        1,
                        OLLAMA_CHAT.path,
                        conversation(OLLAMA_CHAT, "calling", false).replace("Q0", a));
            }
            for (String a : List.of("1", "2")) {
                String answered = conversation(OLLAMA_CHAT, "m", false, "of " + a);
                open.post(1, OLLAMA_CHAT.path, answered.replace("\"a\":1", "\"a\":" + a));
            }

            assertThat(rows(open.record(1)))
                    .map(row -> row.at("/arguments/a") + " " + row.path("value").asString())
                    .containsExactly("1 of 1", "2 of 2");
        }
    }

    @Test
    void aResultThatOvertakesTheEndOfItsCallsStreamIsKept() throws Exception {
        var answered = new Semaphore(0);
        RawServer.Script lingering = (request, out) -> {
            if (request.model().equals("calling")) {
                out.print(RawServer.OK + call(request).body().replace("data: [DONE]\n\n", ""));
                answered.acquire();
                out.print("data: [DONE]\n\n");
            } else {
                out.print(RawServer.OK + Endpoint.answer(request).body());
            }
        };
        try (var slow = new RawServer(lingering);
                var open = new OpenTrials(project, 1, ALL_PROVIDERS, providers(slow.url(), ""))) {
            var request = OpenTrials.request(
                    open.address(1) + OPENAI_CHAT.path,
                    conversation(OPENAI_CHAT, "calling", true).getBytes(UTF_8));
            try (Stream<String> lines = OpenTrials.HTTP
                    .send(request, HttpResponse.BodyHandlers.ofLines())
                    .body()) {
                assertThat(lines.anyMatch(line -> line.contains("finish_reason")))
                        .isTrue();
            }
            open.post(1, OPENAI_CHAT.path, conversation(OPENAI_CHAT, "m", false, "quick"));
            answered.release();

            assertThat(rows(open.record(1))).containsExactly(row("'success':true,'value':'quick'"));
        }
    }

    @Test
    void aCallBelongsToTheGoalInWhichItWasMade() throws Exception {
        try (var open = trials(1, "goals: [{id: one, input: x}, {id: two, input: y}]")) {
            open.post(1, OPENAI_CHAT.path, conversation(OPENAI_CHAT, "calling", false));

            assertThat(open.record(1).evidence()).map(Evidence::goal).containsExactly("one");
        }
    }
}
