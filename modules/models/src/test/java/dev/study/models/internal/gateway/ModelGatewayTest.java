package dev.study.models.internal.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.models.internal.FakeModelCallContext;
import dev.study.models.internal.TestProviders;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelGatewayTest {
    private static final String CHAT = "/v1/chat/completions";
    private static final String QUESTION = "{'model':'m','messages':[{'role':'user','content':'Q1'}]}";
    private static final String STREAMED = QUESTION.replace("{'model'", "{'stream':true,'model'");

    private volatile ModelServer.Script script = ModelServer::quiz;
    private final ModelServer server = new ModelServer(request -> script.answer(request));
    private final ModelGateway gateway = new ModelGateway();
    private final FakeModelCallContext trial = new FakeModelCallContext(2);
    private final GatewaySession session = open(trial);

    private record Received(int status, Map<String, String> headers, String body) {}

    @AfterEach
    void stop() {
        session.close();
        gateway.close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource({CHAT + ", /max_tokens", "/v1/messages, /max_tokens", "/api/chat, /options/num_predict"})
    void eachWireIsCappedForwardedAndCharged(String path, String cap) throws IOException {
        Received received = post(session, path, QUESTION);
        session.goalDone();

        ModelServer.Request sent = server.requests.get(0);
        assertThat(sent.path()).isEqualTo(path);
        assertThat(sent.body().at(cap).asLong()).isEqualTo(TestProviders.ROOM.output());
        assertThat(received.body()).isEqualTo(ModelServer.quiz(sent).body());
        assertThat(trial.settlements.get(0).charged().tokens()).isEqualTo(60);
    }

    @Test
    void theProviderGetsItsOwnKeyAndTheProgramNeverDoes() throws IOException {
        script = request -> ModelServer.say(request, "it is " + TestProviders.KEY);

        assertThat(post(session, CHAT, QUESTION).body()).contains("it is").doesNotContain(TestProviders.KEY);
        assertThat(server.requests.get(0).headers()).containsEntry("authorization", "Bearer " + TestProviders.KEY);
        assertThat(session.environment().values()).doesNotContain(TestProviders.KEY);
    }

    @Test
    void aStreamIsChargedByUsageThatItsClientDidNotAskForAndDoesNotSee() throws IOException {
        Received received = post(session, CHAT, STREAMED);
        session.goalDone();

        assertThat(received.body()).contains("A1", "[DONE]").doesNotContain("usage");
        assertThat(trial.settlements.get(0).charged().tokens()).isEqualTo(60);
    }

    @Test
    void aStreamThatBreaksOffEndsInAnErrorEvent() throws IOException {
        script = request -> ModelServer.events("{\"choices\":[{\"index\":0,\"delta\":{\"content\":\"half\"}}]}");

        assertThat(post(session, CHAT, STREAMED).body()).containsSubsequence("half", "without its terminal event");
        session.goalDone();
        assertThat(trial.failure().map(Failure::cause)).contains(Cause.INFRASTRUCTURE);
    }

    @Test
    void aRefusalReachesTheProgramAsItCameAndALaterSuccessMakesUpForIt() throws IOException {
        script = request ->
                server.requests.size() == 1 ? ModelServer.Answer.error(422, "no effort") : ModelServer.quiz(request);

        assertThat(post(session, CHAT, QUESTION).body())
                .isEqualTo(ModelServer.Answer.error(422, "no effort").body());
        assertThat(post(session, CHAT, QUESTION).body()).contains("A1");
        session.goalDone();

        assertThat(trial.failure()).isEmpty();
    }

    @Test
    void aStreamThatOpensWithAnOverloadIsResentUnseenAndCostsNothing() throws IOException {
        script = request -> server.requests.size() == 1
                ? ModelServer.events("{\"error\":{\"message\":\"Overloaded\"}}")
                : ModelServer.quiz(request);

        try (GatewaySession resending = open(trial, 1)) {
            assertThat(post(resending, CHAT, STREAMED).body()).contains("A1").doesNotContain("Overloaded");
        }
        assertThat(trial.settlements).extracting(each -> each.charged().calls()).containsExactly(0L, 1L);
    }

    @Test
    void aProgramThatEndsWhileItsRequestIsHeldHasAnInfrastructureFailure() throws Exception {
        var resent = new CountDownLatch(1);
        script = request -> {
            if (server.requests.size() > 1) {
                resent.countDown();
            }
            return ModelServer.Answer.error(503, "busy");
        };
        try (GatewaySession holding = open(trial, 100)) {
            var asking = new FutureTask<>(() -> post(holding, CHAT, QUESTION));
            new Thread(asking).start();
            resent.await();
            holding.goalDone();
            asking.get();
        }

        assertThat(trial.failure().map(Failure::cause)).contains(Cause.INFRASTRUCTURE);
    }

    @Test
    void aSpentBudgetIsAFinalRefusalForThatTrialAlone() throws IOException {
        post(session, CHAT, QUESTION);
        post(session, CHAT, QUESTION);

        Received refused = post(session, CHAT, QUESTION);

        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.headers()).containsEntry("x-should-retry", "false");
        assertThat(trial.failure().map(Failure::cause)).contains(Cause.CAPACITY);
        assertThat(server.requests).hasSize(2);
        try (GatewaySession other = open(new FakeModelCallContext(1))) {
            assertThat(post(other, CHAT, QUESTION).status()).isEqualTo(200);
        }
    }

    @Test
    void aRequestThatIsNotJsonIsTheProgramsFault() throws IOException {
        assertThat(post(session, CHAT, "Q1").status()).isEqualTo(400);
        assertThat(trial.failure().map(Failure::cause)).contains(Cause.CRASH);
        assertThat(server.requests).isEmpty();
    }

    @Test
    void anUnknownRouteOrAnEndedTrialIsNotFound() throws IOException {
        GatewaySession ended = open(trial);
        ended.close();

        assertThat(post(ended, CHAT, QUESTION).status()).isEqualTo(404);
        assertThat(post(session, "/v1/unknown", QUESTION).status()).isEqualTo(404);
        assertThat(server.requests).isEmpty();
        assertThat(trial.failure()).isEmpty();
    }

    @Test
    void aToolCallAndItsLaterResultBecomeOneEvidenceRow() throws IOException {
        String call = "{'role':'assistant','tool_calls':[{'id':'c1','type':'function',"
                + "'function':{'name':'add','arguments':'{}'}}]}";
        script = request -> server.requests.size() > 1
                ? ModelServer.say(request, "done")
                : ModelServer.Answer.ok(
                        json("{'choices':[{'index':0,'message':" + call + ",'finish_reason':'tool_calls'}]}"));

        post(session, CHAT, QUESTION);
        post(
                session,
                CHAT,
                "{'model':'m','messages':[" + call + ",{'role':'tool','tool_call_id':'c1','content':'five'}]}");
        session.goalDone();

        assertThat(trial.evidenceRows)
                .singleElement()
                .hasToString(json("{'id':'c1','name':'add','arguments':{},'success':true,'value':'five'}"));
    }

    private GatewaySession open(FakeModelCallContext context) {
        return open(context, 0);
    }

    private GatewaySession open(FakeModelCallContext context, int resends) {
        Map<WireProtocol, ModelGateway.Upstream> upstreams = new LinkedHashMap<>();
        for (WireProtocol wire : Wires.ALL) {
            upstreams.put(
                    wire, new ModelGateway.Upstream(TestProviders.at(server.url(), wire, resends), TestProviders.ROOM));
        }
        return gateway.openSession(context, upstreams, TestProviders.secrets());
    }

    private static Received post(GatewaySession to, String path, String singleQuoted) throws IOException {
        var request = new Transport.Request(
                "POST",
                URI.create(to.address() + path),
                Map.of("authorization", "Bearer the-programs-own"),
                json(singleQuoted).getBytes(UTF_8));
        Transport.Response response = Transport.standard().send(request, cancel -> {});
        try (InputStream body = response.body()) {
            return new Received(response.status(), response.headers(), new String(body.readAllBytes(), UTF_8));
        }
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
