package dev.study.cli.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.core.Cause;
import dev.study.core.Exchange;
import dev.study.core.Product;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class ProviderFaultsTest extends ModelCase {
    private static final String PIECE = json("data: {'choices':[{'delta':{'content':'A0'}}]}\n\n");

    @ParameterizedTest
    @ValueSource(strings = {"", ", resends: 1"})
    void anAddressThatNeverAnswersEndsTheSeriesAndCostsNoTokens(String settings) {
        String address = ModelServer.closedAddress();

        Ran ran = run(3, lab(address, settings) + ARM + "concurrency: 1", 1);

        assertThat(ran.counts("a")).containsExactly(0, 0, 3);
        assertThat(failure().message()).contains("cannot connect to " + address);
        assertThat(trials).map(trial -> trial.calls().size()).containsExactly(2, 0, 0);
        assertThat(ran.spent("charged")).isZero();
    }

    @Test
    void aSlowProviderMeetsTheRequestsDeadlineAndIsNotAskedAgain() {
        ModelServer server = serve(request -> {
            new CountDownLatch(1).await();
            return ModelServer.quiz(request);
        });

        Ran ran = run(1, server.arm() + "bounds: {request: {duration: 3s}}", 0);

        assertThat(server.requests).hasSize(1);
        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(failure().cause()).isEqualTo(Cause.DEADLINE);
        assertThat(calls()).hasSize(1);
        assertChargedAtCeilings();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void rubbishIsUnknownAndNeverAWrongAnswer(String wire) {
        List<String> rubbish = List.of(
                "<html><body>Sign in to the network</body></html>",
                "",
                "[]",
                "{}",
                "data: [DONE]\n\n",
                "[".repeat(5000),
                json("{'error':'out of memory'}"),
                json("{'message':{'content':7},'done':true,'choices':7,'content':7,'stop_reason':'end_turn'}"));
        ModelServer server = serve(request ->
                Answer.ok(rubbish.get(Integer.parseInt(request.prompt().substring(1)))));

        Ran ran = run(rubbish.size(), server.provider(wire, ", resends: 0") + ARM, 1);

        assertThat(ran.counts("a")).containsExactly(0, 0, rubbish.size());
        assertThat(ran.faults()).isEqualTo(Map.of("infrastructure", rubbish.size()));
        assertThat(failure().message()).contains("Sign in to the network");
        assertThat(server.requests).hasSameSizeAs(rubbish);
        assertChargedAtCeilings();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ollama", "openai", "anthropic"})
    void aStreamWithoutItsTerminalEventIsNotGraded(String wire) {
        ModelServer server = serve(request -> {
            String whole = ModelServer.quiz(request).body();
            return Answer.ok(
                    wire.equals("ollama")
                            ? whole.replace("true", "false")
                            : whole.substring(0, whole.lastIndexOf("data:")));
        });

        Ran ran = run(1, server.provider(wire, ", resends: 0") + ARM, 1);

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(failure().message()).contains("terminal event");
        assertThat(product()).isEqualTo(new Product(Json.of("A0"), true));
        assertThat(server.requests).hasSize(1);
        assertChargedAtCeilings();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "not HTTP\r\n\r\n", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nff\r\ndata: {"})
    void aConnectionThatIsLostAfterTheRequestWentOutIsChargedAndNotResentUnderResends(String written)
            throws IOException {
        try (var server = new RawServer((request, out) -> out.write(written.getBytes(UTF_8)))) {
            run(1, lab(server.url(), ", resends: 1") + ARM, 1);

            assertThat(failure().message()).contains("lost the connection");
            assertThat(server.requests).hasValue(1);
            assertChargedAtCeilings();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anEndlessStreamStopsAtTheByteLimit(boolean inLines) throws IOException {
        byte[] more = (inLines ? PIECE : "x").repeat(100).getBytes(UTF_8);
        try (var server = new RawServer((request, out) -> {
            out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            while (true) {
                out.write(more);
            }
        })) {
            Ran ran = run(1, lab(server.url(), "") + ARM + "bounds: {request: {bytes: 50000}}", 0);

            assertThat(ran.counts("a")).containsExactly(0, 0, 1);
            assertThat(failure().stop().id()).isEqualTo("Request bytes");
            assertThat(ran.spent("bytes")).isLessThanOrEqualTo(50_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.0 200 OK\r\nContent-Length: %d", "HTTP/1.0 200 OK"})
    void anHttp10ServerThatClosesAfterEachReplyLosesNoRequest(String head) throws IOException {
        String body = PIECE + "data: [DONE]\n\n";
        byte[] reply = (head.formatted(body.length()) + "\r\n\r\n" + body).getBytes(UTF_8);
        try (var server = new RawServer((request, out) -> out.write(reply))) {
            Ran ran = run(20, lab(server.url(), "") + ARM + "concurrency: 2", 0);

            assertThat(ran.counts("a")).containsExactly(1, 19, 0);
            assertThat(server.requests).hasValue(20);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307})
    void aRedirectIsRefused(int status) {
        ModelServer elsewhere = serve(ModelServer::quiz);
        ModelServer server = serve(request -> new Answer(status, Map.of("location", elsewhere.url()), ""));

        run(1, server.arm(), 1);

        assertThat(failure().message()).contains("redirect");
        assertThat(server.requests).hasSize(1);
        assertThat(elsewhere.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "400, 1, true", "409, 1, true", "408, 5, true", "429, 5, true",
        "503, 5, true", "529, 5, true", "500, 5, true", "504, 5, false"
    })
    void theStatusDecidesWhetherARequestIsResentAndWhatEachSendCosts(int status, int sends, boolean free) {
        ModelServer server = serve(request -> Answer.error(status, "not now"));

        Ran ran = run(1, server.provider("openai", ", resends: 4") + ARM, 1);

        assertThat(failure().message()).contains("HTTP " + status, "not now");
        assertThat(server.requests).hasSize(sends);
        assertThat(calls()).hasSize(sends);
        if (free) {
            assertThat(ran.spent("charged")).isZero();
        } else {
            assertChargedAtCeilings();
        }
    }

    @Test
    void aResendThatSucceedsIsGradedAndEverySendIsRecorded() {
        var sends = new AtomicInteger();
        ModelServer server =
                serve(request -> sends.incrementAndGet() < 3 ? Answer.error(503, "busy") : ModelServer.quiz(request));

        Ran ran = run(1, server.arm(), 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 0);
        assertThat(ran.spent("charged")).isEqualTo(60);
        try (Result result = project.open("run1")) {
            assertThat(result.trial(result.trials().get(0)).exchanges().get())
                    .map(Exchange::status)
                    .containsExactly(503, 503, 200);
        }
    }

    @Test
    void refusalsOfAProviderThatHasAnsweredUseNoResendAndNoCallOfTheArm() {
        var sends = new AtomicInteger();
        ModelServer server = serve(request -> request.prompt().equals("Q1") && sends.incrementAndGet() <= 8
                ? Answer.error(502, "down")
                : ModelServer.quiz(request));

        Ran ran = run(2, server.arm() + "concurrency: 1\nbounds: {goal: {calls: 1}}", 0);

        assertThat(ran.counts("a")).containsExactly(2, 0, 0);
        assertThat(ran.spent("calls")).isEqualTo(10);
        assertThat(ran.spent("resends")).isEqualTo(8);
    }

    @Test
    void anOutageThatOutlastsThePatienceLeavesARunToResume() {
        var down = new AtomicBoolean(true);
        ModelServer server = serve(request ->
                down.get() && !request.prompt().equals("Q0") ? Answer.error(502, "down") : ModelServer.quiz(request));
        project.quiz(3, server.provider("openai", ", patience: 200ms") + ARM + "concurrency: 1");

        assertThat(project.run("--out", "out").exits(1).err()).contains("patience", "HTTP 502", "study resume");
        down.set(false);

        project.study("resume", "out").exits(0);
        project.study("grade", "out").exits(0);
        assertThat(project.study("report", "out", "--format", "json").counts("a"))
                .containsExactly(3, 0, 0);
    }

    @Test
    void resumingWhileTheProviderIsStillDownSealsNothing() {
        try (var server = new ModelServer(
                request -> request.prompt().equals("Q0") ? ModelServer.quiz(request) : Answer.error(502, "down"))) {
            project.quiz(3, server.provider("openai", ", patience: 200ms") + ARM + "concurrency: 1");
            project.run("--out", "out").exits(1);
        }

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(project.study("resume", "out").exits(1).err()).contains("cannot connect", "study resume");
        }
    }

    @Test
    void aSlowModelDoesNotHoldBackAnother() {
        var quick = new CountDownLatch(100);
        ModelServer server = serve(request -> {
            if (request.model().equals("slow")) {
                quick.await();
            } else {
                quick.countDown();
            }
            return ModelServer.quiz(request);
        });

        Ran ran = run(100, server.provider("openai", "") + "arms: {a: {model: lab/slow}, b: {model: lab/quick}}", 0);

        assertThat(ran.counts("a")).containsExactly(100, 0, 0);
    }

    @Test
    void aSeriesLimitFinishesTheConversationsThatBegan() {
        ModelServer server = serve(request -> ModelServer.say(request, "A"));
        project.write("rows.jsonl", "{\"q\": \"Q\"}\n");
        project.write("study.yaml", server.arm() + """
                dataset: rows.jsonl
                repetitions: 30
                goals: [{id: x, input: "{{q}}"}, {id: y, input: "{{q}}"}, {id: z, input: "{{q}}"}]
                criteria: [{id: right, assertion: {equals: A}}]
                bounds: {series: {calls: 30}}
                """);

        assertThat(project.run().exits(1).counts("a")).containsExactly(10, 0, 20);
    }

    @Test
    void aResendMustBeAdmittedLikeAnyRequest() {
        ModelServer server = serve(request -> Answer.error(504, "late"));
        project.quiz(1, server.arm() + "bounds: {goal: {calls: 2}}");

        Ran ran = project.run();

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(server.requests).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 503})
    void theHttpClientNeverResendsByItself(int status) {
        ModelServer server = serve(request -> new Answer(status, Map.of("retry-after", "0"), "busy"));

        run(1, server.provider("openai", ", resends: 0") + ARM, 1);

        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aWaitBeyondTheDeadlineIsTheProvidersFaultAndIsNotSatOut() {
        ModelServer server = serve(request -> request.prompt().equals("Q0")
                ? new Answer(429, Map.of("retry-after", "86400"), "come back tomorrow")
                : ModelServer.quiz(request));

        Ran ran = run(2, server.arm() + "concurrency: 1", 1);

        assertThat(ran.counts("a")).containsExactly(1, 0, 1);
        assertThat(failure().cause()).isEqualTo(Cause.INFRASTRUCTURE);
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void a429HoldsBackTheProvidersOtherTrials() {
        // A slow machine only lengthens the gap, so this cannot fail by chance.
        Map<String, Long> arrived = new ConcurrentHashMap<>();
        ModelServer server = serve(request -> {
            arrived.put(request.prompt(), System.nanoTime());
            return request.prompt().equals("Q0")
                    ? new Answer(429, Map.of("retry-after", "1"), "slow down")
                    : ModelServer.quiz(request);
        });

        Ran ran = run(2, server.provider("openai", ", resends: 0") + ARM + "concurrency: 1", 1);

        assertThat(ran.counts("a")).containsExactly(1, 0, 1);
        assertThat(Duration.ofNanos(arrived.get("Q1") - arrived.get("Q0"))).isGreaterThan(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @CsvSource({"401, Incorrect API key", "404, The model does not exist", "400, Invalid model: a"})
    void aRejectedKeyOrModelEndsTheSeries(int status, String said) {
        ModelServer server = serve(request -> Answer.error(status, said));

        run(3, server.arm() + "concurrency: 1", 1);

        assertThat(server.requests).hasSize(1);
        assertThat(trials).map(trial -> trial.attempt().executed()).containsExactly(true, false, false);
        assertThat(trials.get(2).attempt().failure().message()).contains(said);
    }

    @ParameterizedTest
    @ValueSource(strings = {"This model's maximum context length is 8192 tokens", "prompt is too long: 9 > 8 maximum"})
    void aPromptThatTheProviderCannotHoldIsAWindowStopOfThatTrialAlone(String said) {
        ModelServer server =
                serve(request -> request.prompt().equals("Q0") ? Answer.error(400, said) : ModelServer.quiz(request));

        Ran ran = run(2, server.arm(), 0);

        assertThat(ran.counts("a")).containsExactly(1, 0, 1);
        assertThat(failure().stop().layer()).isEqualTo("window");
    }

    @ParameterizedTest
    @CsvSource({"403, Your input was flagged by moderation", "400, The model called tool x which was not found"})
    void aRefusalOfOneRequestFailsOnlyItsTrial(int status, String said) {
        ModelServer server = serve(request ->
                request.prompt().equals("Q0") ? ModelServer.Answer.error(status, said) : ModelServer.quiz(request));

        assertThat(run(3, server.arm() + "concurrency: 1", 1).counts("a")).containsExactly(2, 0, 1);
        assertThat(server.requests).hasSize(3);
    }
}
