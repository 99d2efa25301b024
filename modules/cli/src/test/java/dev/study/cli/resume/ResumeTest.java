package dev.study.cli.resume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.cli.agents.Agents;
import dev.study.core.Control;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** What a series keeps when it is interrupted and resumed: its budget, its replies and its study. */
@Slow
class ResumeTest extends ResumeCase {
    private final AtomicReference<Control> control = new AtomicReference<>();

    @Test
    void theFirstInterruptLetsTheRunningTrialEnd() {
        project.quiz(3, TWO_GOALS + server.arm() + IN_TURN);
        script = request -> {
            control.get().drain();
            return right(request);
        };
        Ran stopped =
                project.study(control::set, "run", "study.yaml", "--out", "cut").exits(130);

        assertThat(stopped.err()).contains("Interrupted after 1 of 3 trials", "study resume ");
        assertThat(asked()).containsExactly("Q0", "Q0 again");
        assertThat(project.study("grade", "cut").exits(1).err()).contains("no seal.json", "study resume");
        project.study("verify", "cut").exits(1);
        assertThat(project.study("show", "cut", "r1-s1-a1").exits(0).out()).contains("A0");

        script = ResumeCase::right;
        resume().exits(0);
        assertThat(asked()).hasSize(6).doesNotHaveDuplicates();
        project.study("verify", "cut").exits(0);
    }

    @Test
    void theSecondInterruptCancelsAndTheTrialHasNoAttemptUntilItIsResumed() {
        project.quiz(1, TWO_GOALS + server.arm());
        script = request -> {
            if (request.prompt().endsWith("again")) {
                control.get().cancel();
                new CountDownLatch(1).await();
            }
            return right(request);
        };
        Ran stopped = project.study(control::set, "execute", "study.yaml", "--out", "cut")
                .exits(130);

        assertThat(stopped.json().at("/next").toString()).contains("resume");
        try (Result left = Result.openAsItIs(project.folder.resolve("cut"))) {
            assertThat(left.finished()).isZero();
        }
        script = ResumeCase::right;
        resume().exits(0);
        assertThat(asked()).containsExactly("Q0", "Q0 again", "Q0 again");
        Ran report = report();
        assertThat(report.faults()).isEmpty();
        assertThat(List.of(report.spent("calls"), report.spent("unknown"))).containsExactly(3L, 1L);
        assertThat(report.json().at("/provenance/diverged").asInt()).isZero();
    }

    @Test
    void theSeriesKeepsItsBudgetAndWhatWasInFlightStaysCharged() throws IOException {
        whole(6, server.arm() + IN_TURN + "bounds: {series: {calls: 5}}");
        Crash.after(project, "whole", "cut", 3, "admission");

        assertThat(resume().exits(1).err()).contains("Series calls");
        assertThat(asked()).containsExactly("Q2", "Q3");
        assertThat(report().spent("calls")).isEqualTo(5);
    }

    private static Answer overcounted(ModelServer.Request request) {
        return Answer.ok(right(request).body().replace("\"prompt_tokens\":20", "\"prompt_tokens\":9000"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ceilingsStayGrownByWhatTheProviderCountedAboveThem(boolean recorded) throws IOException {
        script = ResumeTest::overcounted;
        whole(2, server.arm() + IN_TURN + "room: {output: 40}\nrecord: " + recorded);
        Crash.after(project, "whole", "cut", 1, "attempt");

        resume().exits(0);

        try (Result result = project.open("cut")) {
            assertThat(result.trial(TrialId.parse("r1-s2-a1"))
                            .calls()
                            .get(0)
                            .admission()
                            .ceiling()
                            .tokens())
                    .isEqualTo(9040);
        }
    }

    @Test
    void aStoredReplyIsFedAgainThoughAGrownCeilingWouldNoLongerFit() throws IOException {
        script = ResumeTest::overcounted;
        whole(1, server.arm() + "room: {output: 40}\nbounds: {goal: {tokens: 5000}}");
        Crash.after(project, "whole", "cut", 1, "settlement");

        resume().exits(0);

        try (Result result = project.open("cut")) {
            assertThat(result.attempt(TrialId.parse("r1-s1-a1"))
                            .orElseThrow()
                            .failure()
                            .stop()
                            .id())
                    .isEqualTo("Admitted tokens");
        }
    }

    @Test
    void storedRepliesDoNotCountAgainForTheSeries() throws IOException {
        whole(1, TWO_GOALS + server.arm() + "bounds: {series: {calls: 2}}").exits(0);
        Crash.after(project, "whole", "cut", 1, "settlement");

        resume().exits(0);
        assertThat(asked()).containsExactly("Q0 again");
    }

    @Test
    void storedRepliesCountAgainForTheTrial() throws IOException {
        whole(1, TWO_GOALS + server.arm() + "bounds: {trial: {calls: 1}}");
        Crash.after(project, "whole", "cut", 1, "settlement");

        resume().exits(0);
        assertThat(asked()).isEmpty();
        assertThat(report().faults()).isEqualTo(Map.of("capacity", 1));
    }

    @Test
    void idleTimeIsNotCountedAndWorkingTimeIs() throws IOException {
        whole(2, server.arm() + IN_TURN + "bounds: {series: {duration: 1h}}");
        Path idle = Crash.after(project, "whole", "cut", 1, "attempt");
        Path manifest = idle.resolve("manifest.json");
        var yesterday = (ObjectNode) Json.parse(Files.readString(manifest));
        Files.writeString(
                manifest,
                Json.string(yesterday.put(
                        "created", Instant.now().minus(1, ChronoUnit.DAYS).toString())));
        resume().exits(0);

        Path segment = Crash.lastSegment(Crash.after(project, "whole", "late", 1, "attempt"));
        List<String> rows = new ArrayList<>(Files.readAllLines(segment));
        rows.add(writtenAt(rows.remove(rows.size() - 1), Duration.ofHours(1)));
        Files.write(segment, rows);
        server.requests.clear();
        assertThat(project.study("resume", "late").exits(124).err()).contains("bounds.series.duration");
        assertThat(asked()).isEmpty();
    }

    private static String writtenAt(String row, Duration time) {
        String head =
                row.substring(0, row.lastIndexOf(",\"crc\"")).replaceFirst("\"at\":\\d+", "\"at\":" + time.toMillis());
        var crc = new CRC32C();
        crc.update(head.getBytes(UTF_8));
        return head + ",\"crc\":\"%08x\"}".formatted(crc.getValue());
    }

    @Test
    void aTrialThatAsksSomethingElseGoesLiveAndIsReportedAsDiverged() throws IOException {
        whole(1, Agents.python(project, server, "print(ask(question + os.urandom(8).hex()))"));
        Crash.after(project, "whole", "cut", 1, "settlement");

        resume().exits(0);

        assertThat(asked()).hasSize(1);
        Ran report = report();
        assertThat(report.counts("a")).containsExactly(1, 0, 0);
        assertThat(report.spent("calls")).isEqualTo(2);
        assertThat(project.study("report", "cut", "--format", "text").out()).contains("1 resumed trial diverged");
    }

    @Test
    void aChangedProgramIsRefusedAndTheAdviceWorks() throws IOException {
        project.write("agent.sh", "tr Q A");
        whole(2, "arms: {a: {command: [sh, agent.sh]}}\n" + IN_TURN);
        Crash.after(project, "whole", "cut", 1, "attempt");
        project.write("agent.sh", "echo other");

        assertThat(resume().exits(64).err()).contains("fingerprint", "a file that it runs", "undo that change");

        project.write("agent.sh", "tr Q A");
        resume().exits(0);
    }

    @Test
    void aMovedProjectResumesFromAnotherFolderWhateverBecameOfItsStudyAndDataset() throws IOException {
        var before = new Project(project.folder.resolve("before"));
        before.environment.putAll(project.environment);
        before.write("agent.sh", "tr Q A");
        before.quiz(3, "arms: {a: {command: [sh, agent.sh]}}\n" + IN_TURN);
        before.run("--out", "whole").exits(0);
        Crash.after(before, "whole", "cut", 1, "attempt");
        before.write("study.yaml", "arms: {}");
        Files.delete(before.folder.resolve("quiz.csv"));
        Files.move(before.folder, project.folder.resolve("after"));

        project.study("resume", "after/cut").exits(0);

        assertThat(Crash.report(project, "after/cut").counts("a")).containsExactly(3, 0, 0);
    }

    @Test
    void closingSealsWhatThereIsAndReuseRunsTheRemainder() throws IOException {
        whole(3, server.arm() + IN_TURN);
        Crash.after(project, "whole", "cut", 2, "admission");

        assertThat(project.study("resume", "cut", "--close")
                        .exits(1)
                        .json()
                        .path("seal")
                        .asString())
                .hasSize(64);

        assertThat(asked()).isEmpty();
        Ran report = report();
        assertThat(report.counts("a")).containsExactly(1, 0, 2);
        assertThat(report.faults()).isEqualTo(Map.of("interrupted", 2));
        assertThat(report.json().at("/operations/trials/unexecuted").asInt()).isEqualTo(1);
        assertThat(report.spent("unknown")).isEqualTo(1);
        assertThat(project.run("--reuse", "cut").exits(0).counts("a")).containsExactly(3, 0, 0);
        assertThat(asked()).containsExactly("Q1", "Q2");
    }

    @Test
    void reuseContinuesAConversationThatWasClosed() throws IOException {
        whole(2, TWO_GOALS + server.arm() + IN_TURN);
        Crash.after(project, "whole", "cut", 2, "admission");
        project.study("resume", "cut", "--close").exits(1);

        project.run("--reuse", "cut").exits(0);

        assertThat(asked()).containsExactly("Q0 again", "Q1", "Q1 again");

        // The requests are the same, but the trial is not.
        server.requests.clear();
        project.quiz(2, TWO_GOALS + server.arm() + IN_TURN + "bounds: {trial: {calls: 9}}");
        project.run("--reuse", "cut").exits(0);
        assertThat(asked()).containsExactly("Q0", "Q0 again", "Q1", "Q1 again");
    }

    @Test
    void aSeriesThatHadStoppedOnAFailureStaysStopped() throws IOException {
        script = request -> Answer.error(400, "no");
        whole(3, server.arm() + IN_TURN + "onFailure: stop");
        Crash.after(project, "whole", "cut", 1, "attempt");

        resume().exits(1);

        assertThat(asked()).isEmpty();
        assertThat(report().json().at("/operations/trials/unexecuted").asInt()).isEqualTo(2);
    }

    @Test
    void withoutARecordingOnlyTheTrialThatWasCutOffIsAskedAgain() throws IOException {
        whole(2, TWO_GOALS + server.arm() + IN_TURN + "record: false");
        Crash.after(project, "whole", "cut", 3, "settlement");

        resume().exits(0);

        assertThat(asked()).containsExactly("Q1", "Q1 again");
        assertThat(report().spent("calls")).isEqualTo(5);
    }

    @Test
    void aKeyTypedIntoTheStudyIsReadFromItAgainAndNeverStored() throws IOException {
        String key = "sk-typed-into-the-file";
        whole(
                2,
                server.provider("openai", ", headers: {authorization: Bearer " + key + "}")
                        + "arms: {a: {model: lab/a}}\n" + IN_TURN);
        Crash.after(project, "whole", "cut", 1, "attempt");
        Path study = project.folder.resolve("study.yaml");
        Path away = Files.move(study, project.folder.resolve("away.yaml"));
        assertThat(resume().exits(64).err()).contains("study.yaml", "key");
        Files.move(away, study);

        resume().exits(0);

        assertThat(server.requests)
                .singleElement()
                .satisfies(request -> assertThat(request.headers()).containsEntry("authorization", "Bearer " + key));
        assertThat(project.stored("cut")).doesNotContain(key);
    }

    @Test
    void aReplayResumesOffline() throws IOException {
        whole(2, TWO_GOALS + server.arm() + IN_TURN);
        Ran replay = project.run("--replay", "whole", "--out", "replay").exits(0);
        Crash.after(project, "replay", "cut", 3, "settlement");

        resume().exits(0);

        assertThat(asked()).isEmpty();
        assertThat(report().json().get("usage")).isEqualTo(replay.json().get("usage"));
    }

    @Test
    void aReuseThatWasCutOffInACopyCountsEachCallOnce() throws IOException {
        whole(2, TWO_GOALS + server.arm() + IN_TURN);
        project.quiz(3, TWO_GOALS + server.arm() + IN_TURN);
        project.run("--reuse", "whole", "--out", "more").exits(0);
        Crash.after(project, "more", "cut", 3, "settlement");
        server.requests.clear();

        resume().exits(0);

        assertThat(asked()).containsExactly("Q2", "Q2 again");
        Ran report = report();
        assertThat(List.of(report.spent("calls"), report.spent("reused"))).containsExactly(6L, 4L);
    }
}
