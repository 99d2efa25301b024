package dev.study.cli.resume;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.cli.agents.Agents;
import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.RawServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@Slow
class ReplayTest {
    private static final TrialId FIRST = TrialId.parse("r1-s1-a1");

    private final Project project;
    private volatile ModelServer.Script script =
            request -> ModelServer.say(request, "A" + request.prompt().charAt(1));
    private final ModelServer server = new ModelServer(request -> script.answer(request));

    ReplayTest(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static String goals(String... suffixes) {
        return Stream.of(suffixes)
                .map(suffix -> "{id: %1$s, input: \"{{q}} %1$s\"}".formatted(suffix))
                .collect(Collectors.joining(", ", "goals: [", "]\n"));
    }

    private Ran record(int size, String study) {
        project.quiz(size, study);
        Ran ran = project.run("--out", "live");
        assertThat(project.folder.resolve("live/seal.json")).as(ran.err()).exists();
        server.requests.clear();
        return ran;
    }

    /** Replays "live" as "again", and makes sure that nothing was sent. */
    private Ran replay(String... flags) {
        Ran ran = project.run(Stream.concat(Stream.of("--replay", "live", "--out", "again"), Stream.of(flags))
                .toArray(String[]::new));
        assertThat(server.requests).isEmpty();
        return ran;
    }

    private Ran branch(String prefix) {
        return project.run("--replay", "live", "--prefix", prefix, "--offline", "false");
    }

    private List<String> products(String name) {
        try (Result result = project.open(name)) {
            return result.trials().stream()
                    .flatMap(trial -> result.trial(trial).attempt().observations().stream())
                    .map(observation -> Json.text(observation.product().value()))
                    .toList();
        }
    }

    private List<Exchange> exchanges(String name) {
        try (Result result = project.open(name)) {
            return result.trial(FIRST).exchanges().get();
        }
    }

    private static void assertAlike(Ran replay, Ran live) {
        assertThat(replay.exit()).as(replay.err()).isEqualTo(live.exit());
        for (String part : List.of("scores", "operations")) {
            assertThat(replay.json().required(part)).isEqualTo(live.json().get(part));
        }
        assertThat(replay.spent("charged")).isEqualTo(live.spent("charged"));
        assertThat(replay.spent("replayed")).isEqualTo(live.spent("calls"));
    }

    @Test
    void anExchangeKeepsTheExactBytesAndOnlySafeHeaders() {
        String reply = "{\"message\":{\"content\":\"A0\"},\"done\":true,\"prompt_eval_count\":1,\"eval_count\":1}\n";
        script = request -> new Answer(200, Map.of("x-request-id", "r-7", "set-cookie", "s=1"), reply);
        project.quiz(1, server.provider("ollama", "") + "arms: {a: {model: lab/a}}");
        project.run("--out", "live").exits(0);

        assertThat(exchanges("live"))
                .containsExactly(new Exchange(
                        1,
                        "answer",
                        Role.AGENT,
                        "lab",
                        "/api/chat",
                        new Exchange.Body(server.requests.get(0).raw(), null),
                        200,
                        Map.of("x-request-id", "r-7"),
                        new Exchange.Body(reply, null),
                        List.of(reply.length()),
                        null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "anthropic", "ollama"})
    void eachRepetitionGetsItsOwnReply(String wire) {
        var count = new AtomicInteger();
        script = request -> ModelServer.say(request, "A" + count.getAndIncrement());
        Ran live = record(2, server.provider(wire, "") + "arms: {a: {model: lab/a}}\nrepetitions: 3");

        assertAlike(replay(), live);
        assertThat(products("again")).doesNotHaveDuplicates().isEqualTo(products("live"));
    }

    @Test
    void aReplayNeedsNoKeyAndNoServerCostsNothingAndNamesItsSource() {
        project.environment.put("LAB_KEY", "sk-only-when-live");
        Ran live = record(
                2,
                server.provider("openai", ", keyEnv: LAB_KEY")
                        + "arms: {a: {model: lab/a}}\nprices: {lab/a: {input: 1000, output: 1000}}");
        project.environment.remove("LAB_KEY");
        server.close();

        Ran replay = replay().exits(0);

        assertThat(live.json().at("/usage/0/usd").asString()).isEqualTo("0.12");
        assertThat(replay.json().at("/usage/0/usd").asString()).isEqualTo("0");
        try (Result source = project.open("live");
                Result again = project.open("again")) {
            assertThat(again.manifest().replay())
                    .isEqualTo(new Manifest.Replay(source.id(), source.seal(), Map.of(), true));
            assertThat(project.study("report", "again", "--format", "text").out())
                    .contains("replayed from result " + source.id());
        }
    }

    @Test
    void requestsMadeInParallelMayArriveInAnyOrder() {
        script = request -> ModelServer.say(request, "to " + request.prompt());
        String code = "print(sorted(ThreadPoolExecutor(3).map(ask, '%s')))";
        record(1, Agents.python(project, server, code.formatted("abcdefa")));
        Agents.python(project, server, code.formatted("fedcbaa"));

        assertThat(replay().exits(0).spent("replayed")).isEqualTo(7);
        assertThat(products("again")).isEqualTo(products("live"));
    }

    @Test
    void failuresAndResendsComeBackAsTheyWere() {
        var first = new AtomicBoolean(true);
        script = request -> switch (request.prompt()) {
            case "Q0" -> first.getAndSet(false) ? Answer.error(429, "slow down") : ModelServer.quiz(request);
            case "Q1" -> Answer.error(500, "down");
            default -> ModelServer.events("{\"choices\":[{\"index\":0,\"delta\":{\"content\":\"half\"}}]}");
        };
        Ran live = record(3, server.provider("openai", ", resends: 1") + "arms: {a: {model: lab/a}}");

        assertThat(live.spent("calls")).isEqualTo(2 + 2 + 1);
        assertThat(live.faults()).isEqualTo(Map.of("infrastructure", 2));
        assertAlike(replay(), live);
    }

    @Test
    void aRecordedResendIsNotWaitedFor() {
        var first = new AtomicBoolean(true);
        script = request -> first.getAndSet(false)
                ? new Answer(429, Map.of("retry-after-ms", "2500"), "")
                : ModelServer.quiz(request);
        Ran live = record(1, server.arm());
        // The chain gives up rather than wait past a request's deadline, so any wait would fail this replay.
        project.quiz(1, server.arm() + "bounds: {request: {duration: 2490}}");

        assertAlike(replay(), live);
    }

    @Test
    void aRefusedConnectionIsReplayed() {
        Ran live = record(
                1,
                "providers: {lab: {wire: openai, url: \"%s\", resends: 0}}\narms: {a: {model: lab/a}}"
                        .formatted(ModelServer.closedAddress()));

        assertThat(live.err()).contains("cannot connect");
        assertAlike(replay(), live);
    }

    @Test
    void aMismatchShowsTheFirstBytesThatDiffer() {
        record(1, goals("kindly") + server.arm());
        project.quiz(1, goals("please") + server.arm());

        Ran replay = replay().exits(1);

        assertThat(replay.faults()).isEqualTo(Map.of("infrastructure", 1));
        assertThat(replay.err())
                .containsPattern("differs from the recording at byte \\d+: recorded `.*Q0 kindly.*now `.*Q0 please");
    }

    @Test
    void aRowThatWasNeverRecordedFailsAlone() {
        record(1, server.arm());
        project.quiz(2, server.arm());

        Ran replay = replay().exits(1);

        assertThat(replay.counts("a")).containsExactly(1, 0, 1);
        assertThat(replay.err()).contains("no further request");
    }

    @Test
    void anExchangeThatIsLeftOverFailsTheTrial() {
        record(1, goals("one", "two") + server.arm());
        project.quiz(1, goals("one") + server.arm());

        Ran replay = replay().exits(1);

        assertThat(replay.counts("a")).containsExactly(0, 0, 1);
        assertThat(replay.err()).contains("1 recorded request went unasked");
    }

    @Test
    void aPrefixGoesOnLiveAndTheOtherTrialsReplayInFull() {
        record(2, goals("one", "two", "three") + server.arm());

        Ran branch = branch("{\"r1-s1-a1\": 1}").exits(0);

        assertThat(server.requests).map(ModelServer.Request::prompt).containsExactly("Q0 two", "Q0 three");
        assertThat(List.of(branch.spent("calls"), branch.spent("replayed"))).containsExactly(6L, 4L);
    }

    @Test
    void aMismatchInsideAPrefixOrInATrialThatItDoesNotNameIsNeverForwarded() {
        record(2, goals("one", "two") + server.arm());
        project.quiz(2, goals("one", "other") + server.arm());

        assertThat(branch("{\"r1-s1-a1\": 2}").exits(1).faults()).isEqualTo(Map.of("infrastructure", 2));
        assertThat(server.requests).isEmpty();
    }

    @Test
    void withoutAPrefixOnlyTheRequestsThatChangedAreSent() {
        record(2, goals("one", "two", "three") + server.arm());
        project.quiz(3, goals("one", "other") + server.arm());

        Ran report = project.run("--replay", "live", "--offline", "false", "--out", "mixed")
                .exits(0);

        assertThat(server.requests)
                .map(ModelServer.Request::prompt)
                .containsExactlyInAnyOrder("Q0 other", "Q1 other", "Q2 one", "Q2 other");
        assertThat(report.spent("replayed")).isEqualTo(2);
        assertThat(project.run("--replay", "mixed").exits(0).spent("replayed")).isEqualTo(6);
    }

    @Test
    void aPrefixStaysOfflineUnlessToldOtherwise() {
        record(1, goals("one", "two") + server.arm());

        assertThat(replay("--prefix", "{\"r1-s1-a1\": 1}").exits(1).err()).contains("--offline false");
    }

    @Test
    void aPrefixThatCannotBeHonouredIsRefusedBeforeAnythingRuns() {
        record(1, server.arm());

        assertThat(branch("{\"r1-s1-a1\": 2}").exits(64).err()).contains("the recording has 1");
        assertThat(branch("{\"r1-s1-a1\": -1}").exits(64).err()).contains("--prefix");
        assertThat(branch("{\"r1-s9-a1\": 0}").exits(64).err()).contains("not in the schedule");
        assertThat(branch("{\"first\": 0}").exits(64).err()).contains("r1-s1-a1");
        assertThat(branch("[1]").exits(64).err()).contains("JSON object");
        assertThat(project.folder.resolve("study-results")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"trial: {calls: 1}", "trial: {tokens: 4450}", "series: {calls: 3}"})
    void aLimitThatStoppedTheLiveRunStopsItsReplayAlike(String limit) {
        Ran live = record(3, goals("one", "two") + server.arm() + "concurrency: 1\nbounds: {" + limit + "}");

        assertThat(live.faults()).containsOnlyKeys("capacity");
        assertAlike(replay(), live);
    }

    @Test
    void aLimitThatRefusedAResendRefusesItInTheReplay() {
        script = request -> Answer.error(504, "late");
        Ran live = record(1, server.arm() + "bounds: {goal: {calls: 2}}");

        assertAlike(replay(), live);
    }

    @Test
    void replayedCallsCountAgainstATighterLimit() {
        record(3, server.arm());
        project.quiz(3, server.arm() + "concurrency: 1\nbounds: {series: {calls: 2}}");

        assertThat(replay().exits(1).counts("a")).containsExactly(2, 0, 1);
    }

    @Test
    void aRunThatWasNotRecordedKeepsNoExchangeAndCannotBeReplayed() {
        record(1, server.arm() + "record: false").exits(0);

        assertThat(exchanges("live")).isEmpty();
        assertThat(replay().exits(1).err()).contains("record: false");
    }

    @Test
    void theRecordingAllowanceFailsTheTrialThatPassesIt() {
        script = request -> ModelServer.say(request, request.prompt().equals("Q0") ? "x".repeat(5_000) : "A1");
        Ran live = record(2, server.arm() + "record: {bytes: 2000}");

        assertThat(live.counts("a")).containsExactly(1, 0, 1);
        assertThat(live.json().at("/operations/trials/attributions/0/layer").asString())
                .isEqualTo("custody");
        assertThat(live.spent("tokens")).isEqualTo(120);
        assertThat(exchanges("live")).isEmpty();
    }

    @Test
    void aLargeRowIsABlob() throws IOException {
        String large = "é".repeat(40_000);
        script = request -> ModelServer.say(request, large);
        record(1, server.arm());

        replay().exits(0);

        assertThat(Files.size(Crash.lastSegment(project.folder.resolve("live"))))
                .isLessThan(10_000);
        assertThat(project.folder.resolve("live/blobs")).isNotEmptyDirectory();
        assertThat(products("again")).containsExactly(large);
    }

    @Test
    void aReplyThatIsNotUtf8IsKeptByteForByte() throws IOException {
        byte[] page = "passerelle dépassée".getBytes(ISO_8859_1);
        try (var proxy = RawServer.answering(502, page)) {
            Ran live = record(
                    1,
                    "providers: {lab: {wire: openai, url: \"%s\", resends: 0}}\narms: {a: {model: lab/a}}"
                            .formatted(proxy.url()));

            assertAlike(replay(), live);
            assertThat(exchanges("again").get(0).reply().bytes()).isEqualTo(page);
        }
    }

    @Test
    void aReplayCanBeReplayed() {
        Ran live = record(2, goals("one", "two") + server.arm());
        replay().exits(0);

        assertAlike(project.run("--replay", "again"), live);
        assertThat(exchanges("again")).isEqualTo(exchanges("live"));
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aSampleOfTheStudyWithItsArmsSwappedReplays() {
        String provider = server.provider("openai", "");
        record(9, provider + "arms: {a: {model: lab/a}, b: {model: lab/b}}");
        project.quiz(9, provider + "arms: {b: {model: lab/b}, a: {model: lab/a}}");

        assertThat(replay("--limit", "3").exits(0).counts("a")).containsExactly(3, 0, 0);
    }

    @Test
    void aRecordingThatWasChangedIsRefused() throws IOException {
        record(1, server.arm());
        Files.writeString(Crash.lastSegment(project.folder.resolve("live")), "\n", StandardOpenOption.APPEND);

        assertThat(replay().exits(1).err()).contains("000001.jsonl has changed");
        assertThat(project.folder.resolve("again")).doesNotExist();
    }
}
