package dev.study.cli.gateway;

import static dev.study.testkit.Endpoint.ANTHROPIC;
import static dev.study.testkit.Endpoint.OLLAMA_CHAT;
import static dev.study.testkit.Endpoint.OPENAI_CHAT;
import static dev.study.testkit.Endpoint.OPENAI_RESPONSES;
import static dev.study.testkit.Endpoint.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.result.Call;
import dev.study.testkit.Endpoint;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Providers and clients that misbehave. A hang fails by the timeout that every test has. */
@Slow
class GatewayFaultsTest extends UnderBudget {
    private static void assertChargedAtItsCeiling(Call call) {
        assertThat(call.usage().tokens()).isNull();
        assertThat(call.charged().tokens())
                .isEqualTo(call.admission().ceiling().tokens())
                .isGreaterThan(CAP);
    }

    @Test
    void realStreamsThatEndedEarlyFailAtTheirCeilingAndTheClientIsTold() throws Exception {
        List<Map.Entry<String, Endpoint>> captures = List.of(
                Map.entry("chat-repeat-abort", OLLAMA_CHAT),
                Map.entry("chat-runner-killed", OLLAMA_CHAT),
                Map.entry("openai-chat-runner-killed", OPENAI_CHAT),
                Map.entry("anthropic-runner-killed", ANTHROPIC));
        RawServer.Script captured = (request, out) -> {
            try (InputStream in =
                    getClass().getResourceAsStream("/dev/study/cli/captures/" + request.model() + ".response.http")) {
                in.transferTo(out.socket());
            }
        };
        try (var server = new RawServer(captured)) {
            start(captures.size() + 1, server.url());
            for (int i = 0; i < captures.size(); i++) {
                Endpoint endpoint = captures.get(i).getValue();
                String body = endpoint.ask(true)
                        .put("model", captures.get(i).getKey())
                        .toString();
                assertThat(endpoint.error(
                                lastEvent(open.post(i + 1, endpoint.path, body).body())))
                        .startsWith("study: infrastructure");
            }
            assertThat(open.finish().exits(1).faults()).isEqualTo(Map.of("infrastructure", captures.size()));
            for (int i = 0; i < captures.size(); i++) {
                assertThat(open.record(i + 1).calls())
                        .singleElement()
                        .satisfies(GatewayFaultsTest::assertChargedAtItsCeiling);
            }
        }
    }

    private static String lastEvent(String stream) {
        List<String> lines = stream.strip().lines().toList();
        return lines.get(lines.size() - 1).replaceFirst("^data: ", "");
    }

    @Test
    void aStreamTornInsideAnEventEndsOnAnErrorThatTheClientCanRead() throws Exception {
        RawServer.Script torn = (request, out) -> out.print(RawServer.OK
                + (request.path().startsWith("/api/")
                        ? json("{'response':'A'}\n{'torn")
                        : json(": first\n\ndata: {'torn")));
        try (var server = new RawServer(torn)) {
            start(6, server.url());
            for (Endpoint endpoint : Endpoint.values()) {
                String seen = open.post(
                                endpoint.trial(),
                                endpoint.path,
                                endpoint.ask(true).toString())
                        .body();
                assertThat(seen).doesNotContain(json("{'torn"));
                assertThat(endpoint.error(lastEvent(seen))).startsWith("study: infrastructure");
            }
            assertThat(open.finish().faults()).isEqualTo(Map.of("infrastructure", 5));
        }
    }

    @Test
    void repliesWithoutUsageAreChargedAtTheirCeilingUntilTheBudgetRefuses() throws Exception {
        try (var server = new ModelServer(
                request -> Answer.ok(Endpoint.answer(request).body().replaceAll("usage|eval_count", "other")))) {
            start(6, server.url());
            for (Endpoint endpoint : Endpoint.values()) {
                int sent = 0;
                while (open.post(
                                        endpoint.trial(),
                                        endpoint.path,
                                        endpoint.ask(sent % 2 == 0).toString())
                                .statusCode()
                        == 200) {
                    assertThat(++sent).isLessThan(LIMIT / CAP);
                }
            }
            assertThat(open.finish().faults()).isEqualTo(Map.of("capacity", 5));
            for (Endpoint endpoint : Endpoint.values()) {
                assertThat(open.record(endpoint.trial()).calls())
                        .hasSizeGreaterThan(1)
                        .allSatisfy(GatewayFaultsTest::assertChargedAtItsCeiling);
            }
        }
    }

    @Test
    void a429IsResentUnseenByTheClientAndCostsNothing() throws Exception {
        var calls = new AtomicInteger();
        try (var server = new ModelServer(request -> calls.incrementAndGet() == 1
                ? new Answer(429, Map.of("retry-after", "0.05"), json("{'error':'slow down'}"))
                : Endpoint.answer(request))) {
            start(1, server.url());

            assertThat(open.post(1, OPENAI_CHAT.path, OPENAI_CHAT.ask(true).toString())
                            .body())
                    .contains("A0")
                    .doesNotContain("slow down");
            assertThat(open.record(1).calls())
                    .map(call -> call.charged().tokens())
                    .containsExactly(0L, 60L);
        }
    }

    @Test
    void a429ThatAsksForADayIsNotWaitedFor() throws Exception {
        try (var server = new ModelServer(request -> new Answer(429, Map.of("retry-after", "86400"), "{}"))) {
            start(2, server.url());
            var refusal = open.post(1, OPENAI_CHAT.path, ASK);

            assertThat(refusal.statusCode()).isEqualTo(429);
            assertThat(refusal.headers().firstValue("retry-after")).contains("86400");
            assertThat(open.finish().faults()).isEqualTo(Map.of("infrastructure", 1));
            assertThat(server.requests).hasSize(1);
        }
    }

    @Test
    void cachedTokensAreCountedOnceOnEachWire() throws Exception {
        Map<String, String> inputs = Map.of(
                OPENAI_CHAT.path, "'prompt_tokens':20,'prompt_tokens_details':{'cached_tokens':12}",
                OPENAI_RESPONSES.path, "'input_tokens':20,'input_tokens_details':{'cached_tokens':12}",
                ANTHROPIC.path, "'input_tokens':5,'cache_read_input_tokens':12,'cache_creation_input_tokens':3");
        try (var server = new ModelServer(request -> Answer.ok(Endpoint.answer(request)
                .body()
                .replaceAll("\"(prompt|input)_tokens\":20", json(inputs.getOrDefault(request.path(), "")))))) {
            start(5, server.url());
            for (Endpoint endpoint : Endpoint.values()) {
                open.post(endpoint.trial(), endpoint.path, endpoint.ask(false).toString());
                open.post(endpoint.trial(), endpoint.path, endpoint.ask(true).toString());
            }
            for (Endpoint endpoint : Endpoint.values()) {
                assertThat(open.record(endpoint.trial()).calls()).hasSize(2).allSatisfy(call -> {
                    assertThat(call.charged().tokens()).isEqualTo(60);
                    assertThat(requireNonNullElse(call.usage().call().cachedInput(), 0L))
                            .isEqualTo(inputs.containsKey(endpoint.path) ? 12 : 0);
                });
            }
        }
    }

    /** Sends a streamed request on a connection of its own, without its last {@code missing} bytes. */
    private Socket connect(int trial, int missing) throws Exception {
        URI address = URI.create(open.address(trial) + OPENAI_CHAT.path);
        String body = OPENAI_CHAT.ask(true).toString();
        var socket = new Socket(address.getHost(), address.getPort());
        String head = "POST " + address.getPath() + " HTTP/1.1\r\nHost: gateway\r\nContent-Length: " + body.length()
                + "\r\n\r\n";
        socket.getOutputStream().write((head + body.substring(0, body.length() - missing)).getBytes(UTF_8));
        return socket;
    }

    @Test
    void aClientThatHangsUpIsStillChargedForTheWholeReply() throws Exception {
        var hungUp = new Semaphore(0);
        RawServer.Script pausing = (request, out) -> {
            out.print(RawServer.OK + ": first\n\n");
            hungUp.acquire();
            out.print(": more\n\n".repeat(10_000) + Endpoint.answer(request).body());
        };
        try (var server = new RawServer(pausing)) {
            start(1, server.url());
            connect(1, 5).close();
            try (Socket client = connect(1, 0)) {
                assertThat(client.getInputStream().read()).isEqualTo('H');
            }
            open.endGoal(1);
            hungUp.release();

            assertThat(open.finish().faults()).isEmpty();
            assertThat(open.record(1).calls())
                    .map(call -> call.usage().tokens())
                    .containsExactly(60L);
        }
    }

    @Test
    void neitherAClientThatStopsReadingNorASilentProviderOutlastsTheDeadline() throws Exception {
        RawServer.Script endless = (request, out) -> {
            out.print(RawServer.OK);
            while (request.body().path("stream").asBoolean()) {
                out.print(": " + "x".repeat(65_536) + "\n\n");
            }
            new Semaphore(0).acquire();
        };
        try (var server = new RawServer(endless)) {
            start(3, server.url(), "duration: 3s, bytes: 500000000");
            try (Socket stalled = connect(1, 0);
                    Socket unfinished = connect(3, 5)) {
                assertThat(stalled.getInputStream().read()).isEqualTo('H');
                assertThat(open.post(2, OPENAI_CHAT.path, ASK).body()).contains("study: deadline");

                assertThat(open.finish().faults()).isEqualTo(Map.of("deadline", 2));
                assertThat(unfinished.getInputStream().read()).isEqualTo(-1);
            }
            assertChargedAtItsCeiling(open.record(1).calls().get(0));
            assertChargedAtItsCeiling(open.record(2).calls().get(0));
        }
    }

    @Test
    void aFinishedTrialsPrefixIsDeadAndALiveOneSpendsOnlyItsOwnBudget() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(2, server.url());
            String ended = open.address(1);
            assertThat(open.address(2)).isNotEqualTo(ended);
            open.endGoal(1);
            while (!OpenTrials.post(ended + "/probe", new byte[0]).body().contains("no running trial")) {
                Thread.sleep(5);
            }

            for (String address :
                    List.of(ended, ended.replaceFirst("\\w+$", "0".repeat(32)), ended.replaceFirst("/\\w+$", ""))) {
                assertThat(OpenTrials.post(address + OPENAI_CHAT.path, ASK.getBytes(UTF_8))
                                .statusCode())
                        .isEqualTo(404);
            }
            assertThat(server.requests).isEmpty();
            assertThat(open.post(2, OPENAI_CHAT.path, ASK).statusCode()).isEqualTo(200);
            assertThat(open.finish().faults()).isEmpty();
            assertThat(open.record(1).calls()).isEmpty();
            assertThat(open.record(2).calls()).hasSize(1);
        }
    }

    @Test
    void requestsMadeAllAtOnceStopAtTheLimit() throws Exception {
        try (var server = new ModelServer(Endpoint::answer)) {
            start(2, server.url());
            var request = OpenTrials.request(open.address(1) + OPENAI_CHAT.path, ASK.getBytes(UTF_8));
            var replies = Stream.generate(() ->
                            OpenTrials.HTTP.sendAsync(request, java.net.http.HttpResponse.BodyHandlers.discarding()))
                    .limit(50)
                    .toList();

            assertThat(replies).map(reply -> reply.join().statusCode()).contains(200, 400);
            assertThat(open.finish().faults()).isEqualTo(Map.of("capacity", 1));
            assertThat(open.record(1).calls()).hasSameSizeAs(server.requests).hasSizeBetween(20, LIMIT / 60);
        }
    }

    @Test
    void aKeyThatTheProviderEchoesDoesNotReachTheAgent() throws Exception {
        try (var server = new ModelServer(request -> request.model().equals("m")
                ? ModelServer.say(request, request.headers().get("authorization"))
                : Answer.error(422, request.headers().get("authorization")))) {
            start(2, server.url());
            for (ObjectNode body : List.of(
                    OPENAI_CHAT.ask(false),
                    OPENAI_CHAT.ask(true),
                    OPENAI_CHAT.ask(true).put("model", "bad"))) {
                assertThat(open.post(1, OPENAI_CHAT.path, body.toString()).body())
                        .contains("Bearer [redacted]")
                        .doesNotContain(KEY);
            }
        }
    }
}
