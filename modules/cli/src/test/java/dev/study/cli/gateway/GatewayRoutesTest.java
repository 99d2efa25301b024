package dev.study.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.ModelServer.Request;
import dev.study.testkit.Repository;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What programs call beside a chat, and the frameworks that call it. */
class GatewayRoutesTest {
    private static final String CALL = """
            import json, os, urllib.error, urllib.request
            def call(path, body=None, headers={}):
                data = None if body is None else json.dumps(body).encode()
                try:
                    return urllib.request.urlopen(urllib.request.Request(os.environ['STUDY_GATEWAY'] + path, data, headers)).status
                except urllib.error.HTTPError as error:
                    return error.code
            """;

    private final ModelServer server = new ModelServer(GatewayRoutesTest::answer);
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void close() {
        server.close();
    }

    private static Answer answer(Request request) {
        String path = request.path().replaceFirst("\\?.*", "");
        String body = switch (path.replaceFirst(".*[/:]", "")) {
            case "embeddings" -> vectors(request.body().path("input"));
            case "batchEmbedContents" ->
                "{'embeddings': [{'values': [0.5]}], 'usageMetadata': {'promptTokenCount': 2}}";
            case "rerank" -> "{'results': [], 'usage': {'total_tokens': 5}}";
            case "compact" -> "{'output': [], 'usage': {'input_tokens': 100, 'output_tokens': 20}}";
            case "count_tokens", "countTokens" -> "{'input_tokens': 9, 'totalTokens': 9}";
            case "models", "tags" -> "{'object': 'list', 'data': [{'id': 'm'}], 'models': [{'name': 'g'}]}";
            case "generateContent" ->
                "{'candidates': [{'content': {'parts': [{'text': 'hello'}]}, 'finishReason': 'STOP'}]}";
            case "responses" ->
                "{'id': 'r', 'status': 'completed', 'output': [%s]}"
                        .formatted(
                                request.raw().contains("function_call_output")
                                        ? "{'type': 'message', 'id': 'i', 'role': 'assistant', 'status': 'completed', 'content': [{'type': 'output_text', 'text': 'seven', 'annotations': []}]}"
                                        : "{'type': 'function_call', 'call_id': 'c', 'name': 'stock', 'arguments': '{}'}");
            default -> "";
        };
        if (path.endsWith("/chat/completions")) {
            return ModelServer.say(request, request.prompt());
        }
        return body.isEmpty()
                ? Answer.error(404, "model not found")
                : new Answer(200, Map.of("content-type", "application/json"), body.replace('\'', '"'));
    }

    /** Each text as the words that it holds. */
    private static String vectors(JsonNode texts) {
        ObjectNode reply = Json.object();
        reply.putObject("usage").put("prompt_tokens", 2);
        ArrayNode data = reply.putArray("data");
        for (JsonNode text : texts) {
            int[] vector = new int[251];
            for (String word : text.stringValue().toLowerCase(Locale.ROOT).split("\\W+", -1)) {
                vector[Math.floorMod(word.hashCode(), vector.length)] = 1;
            }
            int index = data.size();
            data.addObject().put("index", index).set("embedding", Json.of(vector));
        }
        return Json.string(reply);
    }

    private void study(List<String> command, String armKeys, String rest) {
        project.quiz(
                1,
                """
                providers:
                  o: {wire: openai, url: "URL/v1", headers: {OpenAI-Project: declared}}
                  c: {wire: anthropic, url: "URL"}
                  g: {wire: gemini, url: "URL"}
                  l: {wire: ollama, url: "URL"}
                """.replace("URL", server.url())
                        + "arms: {a: {command: %s, provider: [o, c, g, l]%s}}\n"
                                .formatted(Json.string(command), armKeys)
                        + rest);
    }

    private void script(String calls, String rest) {
        project.write("agent.py", CALL + calls);
        study(List.of("python3", "agent.py"), "", rest);
    }

    private List<String> printed() {
        try (Result result = project.open("live")) {
            TrialRecord trial = result.trial(result.trials().get(0));
            assertThat(trial.attempt().failure()).as("%s", trial.evidence()).isNull();
            return trial.attempt()
                    .observations()
                    .get(0)
                    .product()
                    .value()
                    .stringValue()
                    .lines()
                    .toList();
        }
    }

    @Test
    void eachIsMeteredInItsRoleAndReplaysOffline() {
        script("""
                print(call('/openai/deployments/e/embeddings?api-version=1', {'input': ['a']},
                           {'OpenAI-Organization': 'org', 'OpenAI-Project': 'own', 'api-key': 'k', 'Cookie': 'c'}),
                      call('/v2/rerank', {'model': 'e', 'query': 'q', 'documents': ['a', 'b']}),
                      call('/v1/responses/compact', {'model': 'e', 'input': 'a'}),
                      call('/v1/messages/count_tokens?beta=true&key=k', {'model': 'unpriced'}),
                      call('/v1/models?limit=2', None, {'anthropic-version': '2026-10-21'}),
                      call('/api/tags'), call('/v1/models/absent'), call('/v1/models/a%2F..%2Ffiles'))
                """, """
                prices: {o/e: {input: 1, output: 1}, c/m: {input: 1, output: 1}, g/m: {input: 1, output: 1}, l/m: {input: 1, output: 1}}
                bounds: {series: {usd: 5}}
                criteria: [{id: served, assertion: {equals: "200 200 200 200 200 200 404 404"}}]
                """);
        Project.Ran live = project.run("--out", "live");
        assertThat(printed()).containsExactly("200 200 200 200 200 200 404 404");
        assertThat(live.exits(0).spent("tokens")).isEqualTo(127);
        assertThat(project.run("--replay", "live").exits(0).counts("a")).containsExactly(1, 0, 0);

        assertThat(server.requests)
                .extracting(Request::path)
                .containsExactly(
                        "/v1/embeddings",
                        "/v1/rerank",
                        "/v1/responses/compact",
                        "/v1/messages/count_tokens?beta=true",
                        "/v1/models?limit=2",
                        "/api/tags",
                        "/v1/models/absent");
        assertThat(server.requests.get(0).model()).isEqualTo("e");
        assertThat(server.requests.get(0).headers())
                .containsEntry("openai-organization", "org")
                .containsEntry("openai-project", "declared")
                .doesNotContainKeys("api-key", "cookie");
        try (Result result = project.open("live")) {
            assertThat(result.trial(result.trials().get(0)).calls())
                    .extracting(call -> call.admission().role())
                    .startsWith(Role.EMBEDDING, Role.EMBEDDING, Role.AGENT, Role.METADATA);
        }
    }

    @Test
    void anEmbeddingThatCannotFitTheBudgetIsNotSent() {
        script("call('/v1/embeddings', {'model': 'e', 'input': ['a' * 2000]})", "bounds: {goal: {tokens: 1000}}");
        assertThat(project.run().faults()).isEqualTo(Map.of("capacity", 1));
        assertThat(server.requests).isEmpty();
    }

    @Test
    void anArmMayNotGiveAzuresClientAnotherAddress() {
        study(List.of("true"), ", env: {AZURE_OPENAI_ENDPOINT: '" + server.url() + "'}", "");
        assertThat(project.run().exits(64).err()).contains("AZURE_OPENAI_ENDPOINT would send");
    }

    @Test
    @Slow
    void frameworksRunUnchanged() {
        Path program = Path.of("src/test/resources/dev/study/cli/clients/frameworks.py");
        study(
                List.of(
                        OfficialClientsTest.installed("agents/bin/python"),
                        program.toAbsolutePath().toString()),
                ", env: {OPENAI_AGENTS_DISABLE_TRACING: '1', LANGSMITH_TRACING: 'false'}",
                "criteria: [{id: tool, assertion: {tool: stock, success: true}}]");
        Project.Ran ran = project.run("--out", "live");
        assertThat(printed())
                .containsExactly("hello", "9", "[0.5]", "['g']", "['m']", "Q", "Delivery is free", "seven");
        assertThat(ran.exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(server.requests).anyMatch(request -> request.raw().contains("\"model\":\"deployed\""));
    }

    @Test
    @Slow
    void theRagExampleComparesTwoRetrievalSettings() throws IOException {
        for (String file : List.of("study.yaml", "app.py", "handbook.json", "questions.csv")) {
            String text =
                    Files.readString(Repository.ROOT.resolve("examples/rag").resolve(file));
            project.write(file, text.replace("http://127.0.0.1:11434", server.url()));
        }
        Project.Ran ran = project.run().exits(0);
        assertThat(ran.faults()).isEmpty();
        assertThat(ran.counts("top-1").get(0))
                .isPositive()
                .isLessThan(ran.counts("top-3").get(0));
    }
}
