package dev.study.models.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.StoredExchanges;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Source;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Reply;
import dev.study.models.internal.FakeModelCallContext;
import dev.study.models.internal.TestProviders;
import dev.study.models.internal.provider.ModelTraffic;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelCallChainTest {
    private static final int RESENDS = 2;

    private volatile ModelServer.Script script = ModelServer::quiz;
    private final ModelServer server = new ModelServer(request -> script.answer(request));
    private final FakeModelCallContext trial = new FakeModelCallContext(10);
    private final ModelCallChain chain = new ModelCallChain(trial, TestProviders.secrets());

    @AfterEach
    void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aCallIsReservedThenSentThenRecordedThenSettled(String name) {
        WireProtocol wire = Wires.named(name);
        script = request -> {
            trial.steps.add("send");
            return ModelServer.say(request, "hello");
        };

        Reply reply = chain.call(request(server.url(), wire, RESENDS, "Q1"), ResponseListener.NONE);

        assertThat(reply.text()).isEqualTo("hello");
        assertThat(trial.steps).containsExactly("admit", "send", "record", "settle");
        assertThat(trial.settlements.get(0).charged().tokens()).isEqualTo(60);
        assertThat(trial.exchanges.get(0).request().text())
                .isEqualTo(server.requests.get(0).raw());
    }

    @Test
    void aCallPastTheBudgetNeverReachesTheProvider() {
        var small = new FakeModelCallContext(1);
        var limited = new ModelCallChain(small, TestProviders.secrets());
        ask(limited, "Q1");

        Failure failure = failureOf(limited, "Q2");

        assertThat(failure.cause()).isEqualTo(Cause.CAPACITY);
        assertThat(small.failure()).contains(failure);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void eachResendIsAdmittedAndRecordedByItself() {
        script = request -> server.requests.size() == 1 ? Answer.error(429, "slow down") : ModelServer.quiz(request);

        assertThat(ask(chain, "Q1").text()).isEqualTo("A1");
        assertThat(trial.steps).containsExactly("admit", "record", "settle", "admit", "record", "settle");
        assertThat(trial.exchanges).extracting(Exchange::status).containsExactly(429, 200);
        assertThat(trial.settlements.get(0).charged().tokens()).isZero();
        assertThat(trial.failure()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"503, 3, false", "500, 3, false", "400, 1, false", "307, 1, true", "401, 1, true"})
    void theStatusDecidesOnResendsAndOnTheSeries(int status, int sends, boolean endsSeries) {
        script = request -> Answer.error(status, "no");

        Failure failure = failureOf(chain, "Q1");

        assertThat(failure.cause()).isEqualTo(Cause.INFRASTRUCTURE);
        assertThat(failure.message()).startsWith("lab/m answered HTTP " + status);
        assertThat(server.requests).hasSize(sends);
        assertThat(trial.seriesEnded).isEqualTo(endsSeries);
    }

    @ParameterizedTest
    @CsvSource({
        "402, in-flight budget, 3, false",
        "429, enforced_spend_limit_reached, 1, true",
        "400, You have reached your specified API usage limits, 1, true",
        "400, Incorrect API key provided, 1, true",
        "400, API key expired, 1, true",
        "400, The supported API model names are a or b, 1, true",
        "404, no such thing, 1, true"
    })
    void theWordsOfARefusalDecideOnResendsAndOnTheSeries(int status, String said, int sends, boolean endsSeries) {
        script = request -> Answer.error(status, said);

        failureOf(chain, "Q1");

        assertThat(server.requests).hasSize(sends);
        assertThat(trial.seriesEnded).isEqualTo(endsSeries);
    }

    @ParameterizedTest
    @CsvSource({"TOO_MANY_TOOL_CALLS, 1", "error, 3", "insufficient_system_resource, 3"})
    void anUnknownEndingIsResentOnlyIfItNamesAPassingFault(String ending, int sends) {
        script = request -> new Answer(200, Map.of(), "{\"choices\":[{\"finish_reason\":\"" + ending + "\"}]}");

        assertThat(failureOf(chain, "Q1").message()).contains(ending);
        assertThat(server.requests).hasSize(sends);
    }

    @Test
    void aWaitInTheBodyIsHonoured() {
        script = request -> new Answer(429, Map.of(), "{\"error\":{\"details\":[{\"retryDelay\": \"3600.5s\"}]}}");

        failureOf(chain, "Q1");

        assertThat(server.requests).as("an hour is past the deadline").hasSize(1);
    }

    @Test
    void aServerThatCannotBeReachedCostsNoTokens() {
        PreparedRequest request = request(ModelServer.closedAddress(), Wires.OPENAI, 0, "Q1");

        var thrown = assertThrows(FailureException.class, () -> chain.call(request, ResponseListener.NONE));

        assertThat(thrown.failure().message()).startsWith("cannot connect to");
        assertThat(trial.settlements.get(0).charged().tokens()).isZero();
    }

    @Test
    void aReplyThatBreaksOffIsChargedItsCeilingAndResent() {
        script = request -> server.requests.size() > 1
                ? ModelServer.quiz(request)
                : ModelServer.events("{\"choices\":[{\"index\":0,\"delta\":{\"content\":\"half\"}}]}");

        assertThat(ask(chain, "Q1").text()).isEqualTo("A1");
        assertThat(trial.settlements).extracting(each -> each.resend() != null).containsExactly(false, true);
        assertThat(trial.settlements.get(0).charged().tokens())
                .isEqualTo(trial.admissions.get(0).ceiling().tokens());
    }

    @Test
    void aReplyPastTheByteLimitIsNotKeptWhole() {
        int limit = (int) FakeModelCallContext.REQUEST.bytes();
        script = request -> ModelServer.say(request, "x".repeat(limit));

        assertThat(failureOf(chain, "Q1").cause()).isEqualTo(Cause.CAPACITY);
        assertThat(trial.exchanges.get(0).reply().bytes()).hasSizeLessThan(limit);
    }

    @Test
    void aKeyThatTheServerEchoesIsMaskedEverywhere() {
        script = request -> ModelServer.say(request, "it is " + TestProviders.KEY);
        var heard = new StringBuilder();

        Reply reply = chain.call(
                request(server.url(), Wires.OPENAI, 0, "Q1"),
                (headers, lines) -> heard.append(new String(lines, UTF_8)));

        assertThat(List.of(
                        reply.text(),
                        heard.toString(),
                        new String(trial.exchanges.get(0).reply().bytes(), UTF_8)))
                .allSatisfy(
                        text -> assertThat(text).contains(SecretRedactor.MASK).doesNotContain(TestProviders.KEY));
    }

    @Test
    void anAbortGivesUpARequestInFlightAndSettlesIt() {
        script = request -> {
            trial.abort(Failure.of(Cause.DEADLINE, "time is up"));
            new CountDownLatch(1).await();
            return ModelServer.quiz(request);
        };

        assertThat(failureOf(chain, "Q1").cause()).isEqualTo(Cause.DEADLINE);
        assertThat(trial.steps).containsExactly("admit", "record", "settle");
    }

    @Test
    void aReplayAnswersInAnyOrderWithoutTheProvider() {
        ask(chain, "Q1");
        ask(chain, "Q2");
        FakeModelCallContext again = trialWith(new StoredExchanges(List.of(), trial.exchanges, false));
        var replay = new ModelCallChain(again, TestProviders.secrets());

        assertThat(ask(replay, "Q2").text()).isEqualTo("A2");
        assertThat(ask(replay, "Q1").text()).isEqualTo("A1");
        replay.goalDone();

        assertThat(server.requests).hasSize(2);
        assertThat(again.exchanges.get(1).reply())
                .isEqualTo(trial.exchanges.get(0).reply());
    }

    @Test
    void aReplayFailsOnARequestThatDiffersOrGoesUnasked() {
        ask(chain, "Q1");
        var recording = new StoredExchanges(List.of(), trial.exchanges, false);
        var differing = new ModelCallChain(trialWith(recording), TestProviders.secrets());
        var idle = new ModelCallChain(trialWith(recording), TestProviders.secrets());

        assertThat(failureOf(differing, "Q2").message()).contains("differs from the recording");
        assertThat(assertThrows(FailureException.class, idle::goalDone)
                        .failure()
                        .message())
                .contains("went unasked");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aRequestThatFailsBeforeTwoAnsweredChecksIsGivenUpAndTheChecksAreNotTheArms() {
        PreparedRequest good = request(server.url(), Wires.OPENAI, RESENDS, "Q1");
        ChatRoute route = Wires.OPENAI.chatRoute("m");
        PreparedRequest bad =
                PreparedRequest.of(good.provider(), route, Role.AGENT, TestProviders.ROOM, Chat.of("m", "Q22"));
        script = request -> {
            if (request.prompt().equals("Q1")) {
                return ModelServer.quiz(request);
            }
            // A check that failed long ago makes the next one due.
            good.provider().health().traffic("m").checked(new ModelTraffic.Request(0, true, false), false, -100_000);
            return Answer.error(502, "no");
        };
        trial.patient = true;
        chain.call(good, ResponseListener.NONE);

        assertThat(assertThrows(FailureException.class, () -> chain.call(bad, ResponseListener.NONE)))
                .hasMessageContaining("HTTP 502");

        assertThat(server.requests)
                .extracting(ModelServer.Request::prompt)
                .containsExactly("Q1", "Q22", "Q1", "Q22", "Q1");
        assertThat(server.requests.get(2).raw())
                .isEqualTo(server.requests.get(0).raw());
        assertThat(trial.admissions)
                .extracting(Admission::source)
                .containsExactly(Source.LIVE, Source.LIVE, Source.CHECK, Source.LIVE, Source.CHECK);
        assertThat(trial.exchanges).extracting(Exchange::status).containsExactly(200, 502, 502);
    }

    @Test
    void aResumedTrialPaysOnlyForWhatIsNewAndNotesThatItDiverged() {
        ask(chain, "Q1");
        ask(chain, "Q2");
        FakeModelCallContext again = trialWith(new StoredExchanges(trial.exchanges, List.of(), true));

        try (var resumed = new ModelCallChain(again, TestProviders.secrets())) {
            ask(resumed, "Q1");
            ask(resumed, "Q3");
        }

        assertThat(server.requests).extracting(ModelServer.Request::prompt).containsExactly("Q1", "Q2", "Q3");
        assertThat(again.admissions).extracting(Admission::source).containsExactly(Source.RESUME, Source.LIVE);
        assertThat(again.hasDiverged).isTrue();
    }

    private static FakeModelCallContext trialWith(StoredExchanges stored) {
        var context = new FakeModelCallContext(10);
        context.stored = stored;
        return context;
    }

    private Failure failureOf(ModelCallChain through, String prompt) {
        return assertThrows(FailureException.class, () -> ask(through, prompt)).failure();
    }

    private Reply ask(ModelCallChain through, String prompt) {
        return through.call(request(server.url(), Wires.OPENAI, RESENDS, prompt), ResponseListener.NONE);
    }

    private static PreparedRequest request(String url, WireProtocol wire, int resends, String prompt) {
        return PreparedRequest.of(
                TestProviders.at(url, wire, resends),
                wire.chatRoute("m"),
                Role.AGENT,
                TestProviders.ROOM,
                wire.chatRoute("m").encode(Chat.of("m", prompt)),
                Map.of());
    }
}
