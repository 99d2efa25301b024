package dev.study.cli.harbor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.agents.AgentCase;
import dev.study.core.Evidence;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Result;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.testkit.Await;
import dev.study.testkit.ModelServer;
import dev.study.testkit.RealPodman;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tasks on a real engine, behind a script that logs each call and can make one verb fail. */
@Slow
class HarborTrialTest extends TaskCase {
    private static final String SOLUTION = "arms: {one: {solution: true}}";

    @BeforeAll
    static void requirePodman() {
        RealPodman.environment();
    }

    @BeforeEach
    void wrapEngine() {
        Path script = project.write(
                "bin/podman", """
                #!/bin/sh
                echo "$*" >>"$0.log"
                if [ -e "$0.$1" ] || [ -e "$0.$2" ]; then echo no space left >&2; exit 125; fi
                exec "%s" "$@"
                """.formatted(RealPodman.environment().get(ContainerEngine.VARIABLE)));
        script.toFile().setExecutable(true);
        ExecutableFinder.awaitWritten();
        project.environment.put(ContainerEngine.VARIABLE, script.toString());
    }

    @AfterEach
    void noContainerOrSnapshotIsLeft() {
        assertThat(leftBehind()).isEmpty();
    }

    private String engineLog() {
        Path log = project.folder.resolve("bin/podman.log");
        try {
            return Files.exists(log) ? Files.readString(log) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> leftBehind() {
        ContainerEngine engine = ContainerEngine.find(project.environment).orElseThrow();
        try {
            String held =
                    engine.call(Duration.ofMinutes(1), "ps", "--all") + engine.call(Duration.ofMinutes(1), "images");
            return Pattern.compile("[0-9a-f]{8}-[-0-9a-f]{27}")
                    .matcher(engineLog())
                    .results()
                    .map(MatchResult::group)
                    .filter(held::contains)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<JsonNode> evidence(String result, String event) {
        try (Result opened = project.open(result)) {
            return opened.trial(new TrialId(1, 1, 1)).evidence().stream()
                    .filter(row -> row.event().equals(event))
                    .map(Evidence::value)
                    .toList();
        }
    }

    private Project.Ran gradedAgain(String result) {
        String grading = project.study("grade", result).json().path("grading").asString();
        return project.study("report", result, "--grading", grading, "--format", "json");
    }

    @Test
    void neitherAForgedRewardNorForgedEvidenceCounts() {
        task("one", ENVIRONMENT, SOLVE, "[ -e /tmp/saw-tests ] && exit\n" + SOLVED + "sleep 0.3");
        project.write("forge.sh", """
                [ -e /tests ] || [ -e /solution ] && touch /tmp/saw-tests
                echo '{"reward": 1}' >/logs/verifier/reward.json
                setsid sh -c 'while :; do echo 1 >/logs/verifier/reward.txt; sleep 0.05; done' >/dev/null 2>&1 &
                echo '{"event": "container.verifier", "value": {"step": "answer", "rewards": {"reward": 1}}}' >$STUDY_EVIDENCE
                """);
        declare("", "arms: {forger: {command: [sh, forge.sh]}}");

        assertThat(project.run("--out", "out").counts("forger")).containsExactly(0, 1, 0);
        assertThat(evidence("out", "arm.container.verifier")).hasSize(1);
    }

    @Test
    void theVerifierDecidesAfterTheArmsOwnFailureAndOnlyAMissingRewardIsUnknown() {
        task(
                "crash",
                ENVIRONMENT,
                SOLVE + "; exit 3",
                "grep -q 42 /tmp/answer && echo '{\"reward\": 1, \"style\": 0.25}' >/logs/verifier/reward.json");
        task("late", ENVIRONMENT + "[agent]\ntimeout_sec = 1", "sleep 300; " + SOLVE, SOLVED);
        task("hungry", ENVIRONMENT + "memory_mb = 32", SOLVE + "; exec tail /dev/zero", SOLVED);
        task("endless", ENVIRONMENT + "[verifier]\ntimeout_sec = 1", SOLVE, SOLVED + "yes");
        declare("", SOLUTION);
        Project.Ran ran = project.run("--out", "out");

        assertThat(project.stored("out")).contains("\"verdict\":\"measured\"", "the verifier gave style 0.25");
        assertThat(ran.counts("one")).containsExactly(2, 1, 1);
        assertThat(ran.faults()).isEqualTo(Map.of("crash", 1, "deadline", 1, "capacity", 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLogThatStillGrowsHidesNoFileFromTheVerifier(boolean canPause) {
        String log = "head -c 20000000 /dev/zero >/tmp/a.log; while :; do echo >>/tmp/a.log; done &\n";
        task("one", ENVIRONMENT, log + SOLVE, SOLVED);
        if (!canPause) {
            project.write("bin/podman.--pause=true", "");
        }
        declare(", layerBytes: 1000", SOLUTION);

        assertThat(project.run().counts("one")).containsExactly(1, 0, 0);
    }

    @Test
    void testsArriveWholeAfterTheHealthcheckAndCollect() throws IOException {
        String settings = ENVIRONMENT + """
                healthcheck = {command = '[ -e /tmp/up ] || ! touch /tmp/up', interval_sec = 0.1}
                [verifier]
                user = 'nobody'
                collect = [{command = 'cp /tmp/draft /tmp/answer'}]
                """;
        for (int copies : List.of(1, 100_000)) {
            String text = "-%s'\\n\0é\n".repeat(copies);
            task(
                    "of-" + copies,
                    settings,
                    "pkill() { for p in $(grep -l \"$1\" /proc/[0-9]*/cmdline | cut -d/ -f3); do kill -9 $p; done; }\n"
                            + "pkill 'artifact[s]'; [ -e /tmp/up ] && echo 42 >/tmp/draft",
                    rewarding("grep -q 42 /tmp/answer && sha256sum /tests/a*/it?s | grep -q "
                            + Sha256.of(project.write("tasks/of-" + copies + "/tests/a b/it's", text))));
        }
        declare("", SOLUTION);

        assertThat(project.run().counts("one")).containsExactly(2, 0, 0);
        assertThat(project.folder.resolve("bin/podman.log")).content().containsOnlyOnce("\ncp ");
    }

    @Test
    void aSnapshotInUseGoesWhenStudyIsKilled() throws Exception {
        task("one", ENVIRONMENT, SOLVE, "sleep 300");
        declare("", SOLUTION);
        Process study = project.process("run").start();
        try {
            Await.await(() -> engineLog().contains("/tests/test.sh"));
        } finally {
            study.destroyForcibly().waitFor();
        }

        Await.await(() -> leftBehind().isEmpty());
    }

    @Test
    void anEngineThatCannotTakeASnapshotBlamesNoArm() {
        task("one", ENVIRONMENT, SOLVE, SOLVED);
        project.write("bin/podman.commit", "");
        declare("", SOLUTION);
        Project.Ran ran = project.run();

        assertThat(ran.counts("one")).containsExactly(0, 0, 1);
        assertThat(ran.faults()).isEqualTo(Map.of("infrastructure", 1));
    }

    @Test
    void editedTestsRunOnTheStoredLayerUnlessItPassedItsCap() {
        String work = SOLVE + "; chown nobody /tmp/answer; ln -s answer /tmp/link; rm /etc/issue;"
                + " rm -r /etc/apt; mkdir /etc/apt; touch /etc/apt/new";
        String exact = rewarding("[ $(stat -Lc %U /tmp/link) = nobody -a ! -e /etc/issue -a $(ls /etc/apt) = new ]");
        task("a-small", ENVIRONMENT, work, rewarding("false"));
        task("b-large", ENVIRONMENT, work + "; head -c 300000 /dev/zero >/tmp/large", SOLVED);
        declare(", layerBytes: 200000", SOLUTION);
        assertThat(project.run("--out", "out").counts("one")).containsExactly(1, 1, 0);
        assertThat(evidence("out", "container.changes").get(0).path("files").toString())
                .contains("{\"path\":\"/etc/issue\",\"change\":\"deleted\"}", "\"/tmp/link\",\"change\":\"added\"");

        step("a-small", work, exact);
        step("b-large", work + "; head -c 300000 /dev/zero >/tmp/large", exact);

        Project.Ran again = gradedAgain("out");
        assertThat(again.counts("one")).containsExactly(1, 0, 1);
        assertThat(project.stored("out")).contains("no layer was stored, since the files pass the limit of 200,000");
        assertThat(project.run("--reuse", "out").counts("one")).containsExactly(1, 0, 1);
    }

    @Test
    void aLayerThatHoldsAPassedValueIsNotStored() {
        project.environment.put("TOKEN", "a-secret-of-some-length-8d1f");
        task("one", ENVIRONMENT + "env = {COPY = '${TOKEN}'}", "echo $COPY >/tmp/copy; " + SOLVE, SOLVED);
        declare("", "arms: {one: {solution: true, passEnv: [TOKEN]}}");

        assertThat(project.run("--out", "out").counts("one")).containsExactly(1, 0, 0);
        assertThat(evidence("out", "container.verifier").get(0).path("unstored").asString())
                .contains("passed variable");
        assertThat(project.folder.resolve("bin/podman.log")).content().doesNotContain("a-secret");
    }

    @Test
    void aReplayNeedsNoModelThoughCommandsPrintSomethingElse() {
        task(
                "one",
                ENVIRONMENT,
                SOLVE,
                "echo '{\"reward\": 1, \"luck\": 0.'$(cat /tmp/luck)'}' >/logs/verifier/reward.json");
        String call = "{\"command\":\"echo 1$RANDOM$RANDOM | tee /tmp/luck\"}";
        Project.Ran live;
        try (var server =
                new ModelServer(request -> request.body().path("messages").size() > 1
                        ? ModelServer.say(request, "Done")
                        : AgentCase.call(request, "bash", call))) {
            project.environment.put("OLLAMA_HOST", server.url());
            declare("", "arms: {one: {model: ollama/m, tools: [bash]}}");
            live = project.run("--out", "out").exits(0);
        }

        Project.Ran replayed = project.run("--replay", "out", "--out", "again").exits(0);

        assertThat(replayed.counts("one")).containsExactly(1, 0, 0);
        assertThat(evidence("again", "container.verifier")).isEqualTo(evidence("out", "container.verifier"));
        assertThat(live.out()).contains("\"luck\"");
        project.study("verify", "again").exits(0);
    }

    @Test
    void stepsShareAContainerAndEndEarlyWithNothingForTheRest() {
        String steps = ENVIRONMENT + "[agent]\nuser = 'nobody'\n[[steps]]\nname = 'a'\n%s\n[[steps]]\nname = 'b'\n";
        for (String name : List.of("whole", "crashed", "gated")) {
            project.write(
                    "tasks/" + name + "/task.toml", steps.formatted(name.equals("gated") ? "min_reward = 1" : ""));
            step(name + "/steps/a", name.equals("gated") ? "true" : SOLVE + "; [ " + name + " = whole ]", SOLVED);
            step(
                    name + "/steps/b",
                    "[ -e /tests ] || id -un >>/tmp/answer",
                    rewarding("[ \"$(xargs </tmp/answer)\" = '42 set nobody' ]"));
            project.write("tasks/" + name + "/steps/b/workdir/setup.sh", "echo set >>/tmp/answer");
        }
        declare("", SOLUTION);
        Project.Ran ran = project.run("--out", "out");

        assertThat(ran.counts("one")).containsExactly(1, 2, 0);
        assertThat(project.stored("out")).contains("reward 0.5, after 1 of 2 steps", "less than its min_reward");
    }

    @Test
    void aSeparateVerifierGetsOnlyItsArtifacts() {
        task(
                "one",
                "artifacts = [{source = '/tmp/out', exclude = ['*.log']}]\n" + ENVIRONMENT
                        + "[verifier]\nenvironment_mode = 'separate'",
                "mkdir /tmp/out; cd /tmp/out; touch kept a.log ../other; ln -s /tests/test.sh key",
                rewarding("[ \"$(ls /tmp/out)\" = kept -a ! -e /tmp/other ]"));
        declare("", SOLUTION);

        assertThat(project.run().counts("one")).containsExactly(1, 0, 0);
    }

    @Test
    void anAuditFindsTheStrictestModeThatWorks() {
        String connect = "(: </dev/tcp/127.0.0.1/8000) 2>/dev/null";
        task(
                "server",
                ENVIRONMENT,
                "python3 -m http.server -b 127.0.0.1 & until " + connect + "; do sleep 0.1; done",
                rewarding(connect));
        task(
                "process",
                ENVIRONMENT,
                "sleep 600 & echo $! >/tmp/pid",
                rewarding("grep -q 600 /proc/$(cat /tmp/pid)/cmdline"));
        declare(", verify: {process: shared}", "arms: {one: {tools: [bash], script: [Done]}}");

        JsonNode audit = project.study("audit", "--format", "json").exits(1).json();

        assertThat(audit.path("verify")).hasToString("{\"process\":\"shared\",\"server\":\"services\"}");
        assertThat(audit.path("failWithReference").findValuesAsString("id")).containsExactly("server");
        project.run("--out", "out");
        assertThat(project.study("report", "out", "--format", "text").out()).contains("verify: shared");
    }
}
