package dev.study.cli.arms;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.cli.resume.Crash;
import dev.study.core.Cause;
import dev.study.core.Evidence;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@Slow
class HttpArmTest {
    private static final String TWO_GOALS = "goals: [{id: one, input: \"{{q}}\"}, {id: two, input: \"{{q}}\"}]\n";
    private static final String SESSION = ", body: {input: \"{{input}}\", session: \"{{study.session}}\"}";
    private static final String BEARER = ", headers: {Authorization: {env: SERVICE_TOKEN, prefix: \"Bearer \"}}";

    private final Project project;
    private volatile ModelServer.Script script =
            request -> Answer.ok(request.body().path("input").asString().replace('Q', 'A'));
    private final ModelServer service = new ModelServer(request -> script.answer(request));

    HttpArmTest(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private String arm(String path, String more) {
        return "arms: {a: {http: {url: \"%s%s\"%s}}}\n".formatted(service.url(), path, more);
    }

    private Ran run(int size, String study) {
        project.quiz(size, study);
        return project.run("--out", "result");
    }

    private TrialRecord first() {
        try (Result result = project.open("result")) {
            return result.trial(TrialId.parse("r1-s1-a1"));
        }
    }

    private List<String> sessions() {
        return service.requests.stream()
                .map(request -> request.body().path("session").asString())
                .toList();
    }

    @Test
    void aUrlAloneIsEnoughAndTheArmIsUnmeteredNotFree() {
        Ran report = run(2, arm("/ask/", "")).exits(0);

        assertThat(report.counts("a")).containsExactly(2, 0, 0);
        assertThat(service.requests.get(0).path()).isEqualTo("/ask/");
        assertThat(service.requests.get(0).headers().get("content-type")).startsWith("application/json");
        assertThat(report.spent("unmetered")).isEqualTo(2);
        assertThat(report.json().at("/usage/0/usd").isNull()).isTrue();
        assertThat(project.study("report", "result", "--format", "text").out())
                .contains("2 trials unmetered")
                .doesNotContain("0 tokens");
    }

    @Test
    void theBodyKeepsTypesExpandsOnceAndHoldsOnlyWhatItNames() {
        project.write("rows.jsonl", "{\"q\": \"say \\\"{{a}}\\\"\", \"k\": 3, \"a\": \"the key\"}\n");
        project.write(
                "study.yaml",
                """
                dataset: rows.jsonl
                input: "{{q}}"
                criteria: [{id: right, assertion: {equals: "{{a}}"}}]
                """
                        + arm(
                                "",
                                ", body: {input: \"{{input}}\", top: [\"{{k}}\", 1.5], who: \"{{study.trial}} {{study.arm}} {{study.goal}}\"}"));

        project.run().exits(0);

        assertThat(service.requests.get(0).raw())
                .isEqualTo("{\"input\":\"say \\\"{{a}}\\\"\",\"top\":[3,1.5],\"who\":\"r1-s1-a1 a answer\"}");
    }

    @Test
    void aSessionLastsOneTrialAndIsNewInEachRun() {
        run(2, TWO_GOALS + arm("", SESSION) + "concurrency: 1").exits(0);
        project.run().exits(0);

        assertThat(Set.copyOf(sessions())).hasSize(4);
        assertThat(sessions().get(1)).isEqualTo(sessions().get(0));
    }

    @Test
    void aResumedTrialKeepsItsSessionAndSendsNoGoalTwice() throws IOException {
        run(1, TWO_GOALS + arm("", SESSION)).exits(0);
        Crash.after(project, "result", "cut", 1, "settlement");

        project.study("resume", "cut").exits(0);

        assertThat(sessions()).hasSize(3).containsOnly(sessions().get(0));
    }

    @Test
    void aValueStaysTextInTheUrl() {
        String value = "../x/é ?a=b&c#d%2F+";
        project.quiz(0, arm("/ask/{{q}}?q={{input}}&n=1", ""));
        project.write("quiz.csv", "q,a\n" + value + ",A\n");

        project.run().exits(0);

        assertThat(Stream.of(service.requests.get(0).path().split("[/?&=]"))
                        .map(part -> URLDecoder.decode(part, UTF_8)))
                .containsExactly("", "ask", value, "q", value, "n", "1");
    }

    @Test
    void dotsMayStandInTheQueryAndNeverClimbThePath() {
        project.quiz(0, arm("/ask/{{a}}/x?q={{q}}", ""));
        project.write("quiz.csv", "q,a\n..,fine\nQ,..\n");

        assertThat(project.run().exits(1).err()).contains("cannot stand in the path");
        assertThat(service.requests).map(ModelServer.Request::path).containsExactly("/ask/fine/x?q=..");
    }

    @Test
    void aKeyInTheQueryIsNeverStoredAndAFieldIsNoKey() {
        run(1, arm("/?keyword={{input}}&api_key=k-in-the-query", SESSION)).exits(0);

        assertThat(service.requests.get(0).path()).isEqualTo("/?keyword=Q0&api_key=k-in-the-query");
        assertThat(project.stored("result")).contains("keyword={{input}}").doesNotContain("k-in-the-query");
        project.run("--replay", "result").exits(0);
    }

    @ParameterizedTest
    @CsvSource({"200,t-from-the-environment", "500,t-from-the-environment", "500,zq9!x"})
    void aSecretFromTheEnvironmentIsSentAndNeverStoredEvenWhenEchoed(int status, String token) {
        project.environment.put("SERVICE_TOKEN", token);
        script = request ->
                new Answer(status, Map.of(), "you sent " + request.headers().get("authorization"));

        Ran report = run(1, arm("", BEARER));

        assertThat(service.requests.get(0).headers()).containsEntry("authorization", "Bearer " + token);
        assertThat(project.stored("result") + report.out() + report.err())
                .contains("you sent")
                .doesNotContain(token);
    }

    @Test
    void aReplayNeedsNeitherTheServiceNorItsKey() {
        project.environment.put("SERVICE_TOKEN", "t-from-the-environment");
        Ran live =
                run(2, TWO_GOALS + arm("/{{study.session}}", SESSION + BEARER)).exits(0);
        project.environment.remove("SERVICE_TOKEN");
        service.requests.clear();

        assertThat(project.run().exits(64).err()).contains("study.yaml:", "SERVICE_TOKEN");
        Ran replay = project.run("--replay", "result").exits(0);

        assertThat(service.requests).isEmpty();
        assertThat(replay.json().get("scores")).isEqualTo(live.json().get("scores"));
        assertThat(replay.spent("replayed")).isEqualTo(4);
    }

    @Test
    void aLimitStopsAReplayAsItStoppedTheRun() {
        Ran live = run(1, TWO_GOALS + arm("", "") + "bounds: {trial: {calls: 1}}");

        assertThat(project.run("--replay", "result").faults())
                .isEqualTo(live.faults())
                .containsOnlyKeys("capacity");
    }

    @Test
    void aServiceThatIsToldItsArmIsNotReusedUnderAnotherName() {
        String study = arm("/{{study.arm}}", "");
        run(1, study).exits(0);
        project.quiz(1, study.replace("{a: ", "{b: "));

        project.run("--reuse", "result").exits(0);

        assertThat(service.requests).map(ModelServer.Request::path).containsExactly("/a", "/b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF"})
    void pointersPickTheProductAndTheEvidence(String mark) {
        script = request -> Answer.ok(mark + "{\"choices\": [{\"text\": \"A0\"}], \"hits\": [\"p1\", \"p2\"]}");

        Ran report = run(1, arm("", ", output: /choices/0/text, evidence: {passages: /hits, absent: /none}"));

        assertThat(report.exits(0).counts("a")).containsExactly(1, 0, 0);
        assertThat(first().evidence())
                .containsExactly(new Evidence("passages", "answer", Json.parse("[\"p1\",\"p2\"]")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {"other": 1}   | CONTENT        | nothing at /text
            200 | {"text": null} | CONTENT        | nothing at /text
            200 | <html>         | CONTENT        | not JSON: <html>
            500 | broken         | INFRASTRUCTURE | HTTP 500: broken
            429 | later          | INFRASTRUCTURE | HTTP 429: later
            307 | moved          | INFRASTRUCTURE | HTTP 307
            """)
    void aBadReplyFailsItsTrialAndIsNeverResentOrFollowed(int status, String body, Cause cause, String message) {
        script = request -> new Answer(status, Map.of("location", service.url() + "/elsewhere"), body);

        run(2, arm("", ", output: /text"));

        assertThat(first().attempt().failure().cause()).isEqualTo(cause);
        assertThat(first().attempt().failure().message()).contains(message);
        assertThat(service.requests).hasSize(2);
    }

    @Test
    void aReplyThatIsNotUtf8IsAFailureNotGarbledText() throws IOException {
        try (var legacy = RawServer.answering(200, "café".getBytes(ISO_8859_1))) {
            Ran report = run(1, "arms: {a: {http: {url: \"" + legacy.url() + "\"}}}");

            assertThat(report.faults()).isEqualTo(Map.of("content", 1));
            assertThat(first().attempt().failure().message()).contains("not UTF-8");
        }
    }

    @Test
    void aRejectedKeyEndsTheSeries() {
        script = request -> new Answer(401, Map.of(), "who?");

        run(3, arm("", "") + "concurrency: 1").exits(1);

        assertThat(service.requests).hasSize(1);
    }

    @Test
    void aServiceThatIsDownIsNamed() {
        String url = ModelServer.closedAddress();

        assertThat(run(1, "arms: {a: {http: {url: \"" + url + "\"}}}").exits(1).err())
                .contains("cannot connect to " + url);
    }

    @Test
    void anOversizedReplyIsACapacityFailureAndIsNotStored() {
        script = request -> Answer.ok("x".repeat(100_000));

        Ran report = run(1, arm("", "") + "bounds: {request: {bytes: 2000}}").exits(0);

        assertThat(first().attempt().failure().stop().id()).isEqualTo("Request bytes");
        assertThat(project.stored("result")).doesNotContain("xxxxxxxx");
        assertThat(project.run("--replay", "result").faults()).isEqualTo(report.faults());
    }

    @Test
    void aServiceThatNeverAnswersMeetsTheDeadline() {
        script = request -> {
            new CountDownLatch(1).await();
            return Answer.ok("");
        };

        Ran report = run(1, arm("", "") + "bounds: {request: {duration: 2s}}").exits(0);

        assertThat(report.faults()).isEqualTo(Map.of("deadline", 1));
        assertThat(project.run("--replay", "result").faults()).isEqualTo(report.faults());
    }

    @Test
    void checkNamesEveryMistake() {
        project.quiz(1, """
                arms:
                  a: {http: {url: "http://{{q}}/ask"}}
                  b: {http: {url: "%1$s", output: text, method: GET}}
                  c: {http: {url: "%1$s", body: {x: "{{missing}}", y: "{{study.sesion}}"}}}
                  d: {http: {url: "%1$s", headers: {x-row: "{{q}}"}}}
                  e: {http: {url: "127.0.0.1/ask"}}
                """.formatted(service.url()));

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains(
                        "cannot choose the url's host",
                        "not a JSON pointer",
                        "method",
                        "missing",
                        "study.sesion",
                        "holds a template",
                        "not an HTTP address");
        assertThat(service.requests).isEmpty();
    }
}
