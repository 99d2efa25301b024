package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.ALL_PROVIDERS;
import static dev.study.testkit.Endpoint.OPENAI_CHAT;
import static dev.study.testkit.Endpoint.json;
import static dev.study.testkit.Endpoint.providers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.testkit.Endpoint;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

@Slow
class GatewayTest {
    private static final String KEY = "sk-the-real-key";
    private static final String ASK = OPENAI_CHAT.ask(false).toString();

    private final ModelServer server = new ModelServer(Endpoint::answer);
    private Project project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Project(folder);
        project.environment.put("LAB_KEY", KEY);
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    private OpenTrials trials(int count, String rest) throws IOException {
        return new OpenTrials(project, count, ALL_PROVIDERS, providers(server.url(), ", keyEnv: LAB_KEY") + rest);
    }

    @Test
    void everyRouteIsForwardedWithTheRealKeyAndMeteredStreamedOrNot() throws Exception {
        try (var open = trials(1, "")) {
            for (Endpoint endpoint : Endpoint.values()) {
                for (boolean stream : List.of(false, true)) {
                    ObjectNode body = endpoint.ask(stream);
                    if (endpoint == OPENAI_CHAT && stream) {
                        body.putObject("stream_options").put("include_usage", true);
                    }
                    var reply = OpenTrials.post(
                            open.address(1) + endpoint.path + "?beta=true",
                            Json.bytes(body),
                            "authorization",
                            "Bearer placeholder",
                            "x-api-key",
                            "placeholder",
                            "cookie",
                            "placeholder",
                            "anthropic-beta",
                            "feature");
                    ModelServer.Request seen = server.requests.get(server.requests.size() - 1);
                    boolean itsOwn = endpoint == Endpoint.ANTHROPIC;
                    assertThat(seen.path()).isEqualTo(endpoint.path + (itsOwn ? "?beta=true" : ""));
                    assertThat(seen.headers().get("anthropic-beta")).isEqualTo(itsOwn ? "feature" : null);
                    assertThat(seen.headers()).containsValue(itsOwn ? KEY : "Bearer " + KEY);
                    assertThat(seen.headers().toString()).doesNotContain("placeholder");
                    assertThat(reply.statusCode()).isEqualTo(200);
                    assertThat(reply.body()).isEqualTo(Endpoint.answer(seen).body());
                }
            }
            assertThat(open.finish().exits(0).faults()).isEmpty();
            assertThat(open.record(1).calls())
                    .map(call -> call.usage().tokens())
                    .hasSize(10)
                    .containsOnly(60L);
        }
        assertThat(project.stored("result")).doesNotContain(KEY);
    }

    @Test
    void theFirstChunkArrivesWhileTheProviderStillHoldsTheRest() throws Exception {
        var firstSeen = new Semaphore(0);
        RawServer.Script pausing = (request, out) -> {
            String first = request.path().startsWith("/api/") ? json("{'response':'','done':false}\n") : ": first\n\n";
            out.print(RawServer.OK + first);
            firstSeen.acquire();
            out.print(Endpoint.answer(request).body());
        };
        try (var slow = new RawServer(pausing);
                var open = new OpenTrials(project, 1, ALL_PROVIDERS, providers(slow.url(), ""))) {
            for (Endpoint endpoint : Endpoint.values()) {
                var request = OpenTrials.request(open.address(1) + endpoint.path, Json.bytes(endpoint.ask(true)));
                try (Stream<String> body = OpenTrials.HTTP
                        .send(request, HttpResponse.BodyHandlers.ofLines())
                        .body()) {
                    Iterator<String> lines = body.iterator();
                    assertThat(lines.next()).isNotEmpty().doesNotContain("A0");
                    firstSeen.release();
                    assertThat(lines).toIterable().anyMatch(line -> line.contains("A0"));
                }
            }
            assertThat(open.finish().faults()).isEmpty();
        }
    }

    @Test
    void usageIsAskedForAndItsChunkIsHiddenFromAClientThatDidNotAsk() throws Exception {
        try (var open = trials(1, "")) {
            String seen = open.post(1, OPENAI_CHAT.path, OPENAI_CHAT.ask(true).toString())
                    .body();

            assertThat(server.requests
                            .get(0)
                            .body()
                            .at("/stream_options/include_usage")
                            .asBoolean())
                    .isTrue();
            assertThat(seen).contains("A0").doesNotContain("usage").endsWith("}\n\ndata: [DONE]\n\n");
            assertThat(open.record(1).calls())
                    .map(call -> call.usage().tokens())
                    .containsExactly(60L);
        }
    }

    @Test
    void aRefusalIsInTheWiresFormAndLatchesThoughTheAgentCarriesOn() throws Exception {
        try (var open = trials(6, "bounds: {goal: {calls: 1}}")) {
            for (Endpoint endpoint : Endpoint.values()) {
                String body = endpoint.ask(true).toString();
                assertThat(open.post(endpoint.trial(), endpoint.path, body).statusCode())
                        .isEqualTo(200);
                var refusal = open.post(endpoint.trial(), endpoint.path, body);

                assertThat(refusal.statusCode()).isEqualTo(400);
                assertThat(refusal.headers().firstValue("x-should-retry")).hasValue("false");
                assertThat(endpoint.error(refusal.body())).startsWith("study: capacity: Goal calls");
                assertThat(open.post(endpoint.trial(), endpoint.path, body).statusCode())
                        .isIn(400, 404);
            }
            assertThat(open.finish().exits(0).faults()).isEqualTo(Map.of("capacity", 5));
        }
        assertThat(server.requests).hasSize(5);
    }

    @Test
    void anUnknownRouteGets404AndDoesNotLatch() throws Exception {
        try (var open = trials(1, "")) {
            String large = " ".repeat(4 << 20) + ASK;
            for (String path :
                    List.of("/v1/files", "/v1/responses/1/cancel", "/v1/chat/completions/../../files", "", "/")) {
                var reply = open.post(1, path, ASK);
                assertThat(reply.statusCode()).as(path).isEqualTo(404);
            }
            assertThat(Endpoint.OLLAMA_CHAT.error(open.post(1, "/api/pull", ASK).body()))
                    .contains("serves only");
            assertThat(Endpoint.ANTHROPIC.error(
                            open.post(1, "/v1/messages/batches", large).body()))
                    .contains("cannot meter", "POST /v1/messages/batches");
            for (String method : List.of("GET", "HEAD", "DELETE")) {
                var request = HttpRequest.newBuilder(URI.create(open.address(1) + OPENAI_CHAT.path))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build();
                assertThat(OpenTrials.HTTP
                                .send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(404);
            }
            assertThat(server.requests).isEmpty();

            assertThat(open.post(1, OPENAI_CHAT.path, ASK).statusCode()).isEqualTo(200);
            assertThat(open.finish().exits(0).faults()).isEmpty();
        }
    }

    @Test
    void aChildGetsTheAddressInItsVariablesAndTemplatesButNoRealKey() {
        project.environment.put("OPENAI_API_KEY", KEY);
        project.write("agent.sh", """
                set -e
                [ "$1" = "$STUDY_GATEWAY" ]
                [ "$MINE" = "$1/v1" ]
                [ "$OPENAI_BASE_URL" = "$1/v1" ]
                [ "$ANTHROPIC_BASE_URL" = "$1" ]
                [ "$OLLAMA_HOST" = "$1" ]
                [ -n "$OPENAI_API_KEY" ]
                [ -n "$ANTHROPIC_API_KEY" ]
                if env | grep -q the-real-key; then exit 1; fi
                printf %s "$1"
                """);
        project.quiz(1, providers(server.url(), ", keyEnv: LAB_KEY") + """
                arms: {a: {command: [sh, agent.sh, "{{gateway}}"], env: {MINE: "{{gateway}}/v1"}, provider: lab-openai}}
                criteria: [{id: address, assertion: {regex: '^http://127.0.0.1:[0-9]+/[0-9a-f]{32}$'}}]
                """);

        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void providerPicksTheUpstreamOfItsWireAndTheOthersAreBuiltIn() throws Exception {
        try (var builtIn = new ModelServer(Endpoint::answer)) {
            project.environment.put("OLLAMA_HOST", builtIn.url());
            try (var open = new OpenTrials(project, 1, "lab", server.provider("openai", ""))) {
                open.post(1, OPENAI_CHAT.path, ASK);
                open.post(1, Endpoint.OLLAMA_CHAT.path, ASK);
            }
            assertThat(server.requests).map(ModelServer.Request::path).containsExactly(OPENAI_CHAT.path);
            assertThat(builtIn.requests).map(ModelServer.Request::path).containsExactly("/api/chat");
        }
    }

    @Test
    void anUndeclaredProviderAndTwoOfOneWireAreRefused() {
        project.quiz(
                1,
                server.provider("openai", "")
                        + "arms: {a: {command: [cat], provider: lap}, b: {command: [cat], provider: [lab, openai]}}");

        assertThat(project.run().exits(64).err()).contains("there is no provider", "both of the wire openai");
    }

    @Test
    void aChildThatNeverCalledIsUnmeteredAndNotFree() throws Exception {
        try (var open = trials(2, "criteria: [{id: cheap, assertion: {within: {tokens: 100}}}]")) {
            open.post(1, OPENAI_CHAT.path, ASK);

            assertThat(open.finish().counts("a")).containsExactly(1, 0, 1);
            assertThat(open.record(1).attempt().unmetered()).isFalse();
            assertThat(open.record(2).attempt().unmetered()).isTrue();
        }
        assertThat(project.study("report", "result", "--format", "text").out()).containsIgnoringCase("unmetered");
    }
}
