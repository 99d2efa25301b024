package dev.study.cli.cluster;

import static dev.study.testkit.Await.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ClusterTest extends ClusterCase {
    private static final String KEY = "sk-cluster-0123456789abcdef";

    @Test
    void workersGiveTheJudgmentsOfALocalRunAndTemporalLearnsNothingOfThem() throws IOException {
        ModelServer model = serve(request ->
                request.prompt().endsWith("7") ? ModelServer.say(request, "unmistakable") : ModelServer.quiz(request));
        project.quiz(
                40, model.provider("openai", ", keyEnv: LAB_KEY") + "arms: {a: {model: lab/a}, b: {model: lab/b}}");
        worker(2, Map.of("LAB_KEY", KEY));
        worker(2, Map.of("LAB_KEY", KEY));

        JsonNode spread = project.run(on("--out", "out")).exits(0).json();
        project.environment.put("LAB_KEY", KEY);
        JsonNode local = project.run("--out", "local").exits(0).json();

        assertThat(judgments("out")).isEqualTo(judgments("local")).hasSize(80);
        assertThat(spread.path("scores")).isEqualTo(local.path("scores"));
        assertThat(Result.manifest(project.folder.resolve("out")).fingerprint())
                .isEqualTo(Result.manifest(project.folder.resolve("local")).fingerprint());
        assertThat(model.requests)
                .hasSize(160)
                .allMatch(request -> request.headers().get("authorization").endsWith(KEY));
        assertThat(project.stored("out") + project.stored("store")).doesNotContain(KEY);
        String id = "study/" + spread.path("result").asString();
        List<String> workflows = Json.parse(temporal.ask(
                        "workflow", "list", "--query", "WorkflowId STARTS_WITH '" + id + "'", "--output", "json"))
                .valueStream()
                .map(row -> row.at("/execution/workflowId").asString())
                .toList();
        assertThat(workflows).isNotEmpty().hasSizeLessThan(80);
        JsonNode events = Json.parse(temporal.ask(
                        "workflow", "show", "--workflow-id", workflows.get(workflows.size() - 1), "--output", "json"))
                .path("events");
        assertThat(events.size()).isEqualTo(11);
        assertThat(events.findValues("payloads").stream()
                        .map(payloads -> Json.parse(Base64.getDecoder()
                                .decode(payloads.at("/0/data").asString())))
                        .flatMap(payload -> payload.propertyNames().stream()))
                .containsOnly("build", "result", "job", "batch", "answer", "worker");
    }

    @Test
    void aWorkerPlaysTheSimulatedUser() {
        ModelServer model = serve(request -> request.model().equals("u")
                ? ModelServer.say(request, request.raw().contains("A7") ? "###STOP###" : "Q7")
                : ModelServer.quiz(request));
        project.quiz(3, model.arm() + """
                user: {model: lab/u, instructions: Ask.}
                bounds: {trial: {calls: 2}}
                criteria: [{id: last, assertion: {equals: A7}}]
                """);
        worker(2);

        assertThat(project.run(on("--out", "out")).exits(0).counts("a")).containsExactly(3, 0, 0);
        assertThat(model.requests).hasSize(12);
    }

    private List<Judgment> judgments(String folder) {
        List<Judgment> all = new ArrayList<>();
        try (Result result = project.open(folder)) {
            Grading.open(result, Grading.list(result).get(0)).forEach(all::add);
        }
        return all;
    }

    @ParameterizedTest
    @ValueSource(strings = {"calls: 25", "tokens: 3000", "usd: 0.03"})
    void oneLimitHoldsOverAllWorkersAndBuysWhatItDoesOnOneMachine(String limit) {
        ModelServer model = serve(ModelServer::quiz);
        project.quiz(
                200,
                model.arm() + "room: {output: 40}\nprices: {lab/a: {input: 10, output: 10}}\nbounds: {series: {" + limit
                        + "}}");
        worker(3);
        worker(3);

        Project.Ran ran = project.run(on()).exits(1);

        assertThat(ran.err()).contains("Series " + limit.split(":")[0]);
        assertThat(ran.spent("tokens")).isEqualTo(60L * model.requests.size());
        assertThat(ran.counts("a")).containsExactly(model.requests.size(), 0, 200 - model.requests.size());
        assertThat(ran.counts("a")).isEqualTo(project.run().exits(1).counts("a"));
    }

    @Test
    void theSeriesAllowanceForProductsHoldsOverAllWorkers() {
        project.quiz(
                60,
                "arms: {a: {recorded: \"{{a}}%s\"}}\nbounds: {series: {bytes: 2100}}\ncriteria: [{id: c, assertion: {contains: \"{{a}}\"}}]"
                        .formatted("x".repeat(98)));
        worker(4);

        Project.Ran ran = project.run(on()).exits(1);

        assertThat(ran.err()).contains("Series product bytes");
        assertThat(ran.counts("a")).containsExactly(20, 0, 40);
        assertThat(ran.json().at("/unknowns/0/command").asString())
                .matches("study run .* --reuse .* --temporal HOST:PORT --store DIR");
    }

    @ParameterizedTest
    @CsvSource({"'concurrency: 3', 3", "'', 12"})
    void aDeclaredConcurrencyBoundsTheWholeClusterAndOtherwiseTheSlotsDo(String declared, int most) {
        var inFlight = new AtomicInteger();
        var peak = new AtomicInteger();
        var full = new CountDownLatch(most);
        ModelServer model = serve(request -> {
            peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            full.countDown();
            full.await();
            Thread.sleep(20);
            inFlight.decrementAndGet();
            return ModelServer.quiz(request);
        });
        project.quiz(40, model.arm() + declared);
        worker(6);
        worker(6);

        project.run(on()).exits(0);

        assertThat(peak).hasValue(most);
    }

    @Test
    void theSeriesDeadlineEndsTrialsOnWorkers() {
        ModelServer model = serve(request -> {
            Thread.sleep(request.prompt().equals("Q0") ? 700 : 60_000);
            return ModelServer.quiz(request);
        });
        project.quiz(5, model.arm() + "bounds: {series: {duration: 3s}}");
        worker(1);

        Project.Ran ran = project.run(on("--out", "out")).exits(124);

        assertThat(ran.err()).contains("bounds.series.duration");
        assertThat(ran.counts("a").get(2)).isGreaterThanOrEqualTo(4);
        try (Result result = project.open("out")) {
            assertThat(result.elapsed()).isGreaterThanOrEqualTo(3_000);
        }
    }

    @Test
    void anInterruptedClusterRunIsResumedLocallyAndALocalOneOnTheCluster() {
        var user = new AtomicReference<Control>();
        ModelServer model = serve(request -> {
            if (Set.of("Q3", "Q20").contains(request.prompt())) {
                user.get().drain();
                Thread.sleep(500);
            }
            return ModelServer.quiz(request);
        });
        project.quiz(30, model.arm() + "concurrency: 1");
        worker(2);

        project.study(user::set, "execute", "--out", "out").exits(130);
        Project.Ran second = project.study(user::set, on("resume", "out")).exits(130);
        project.study("resume", "out").exits(0);

        assertThat(second.err()).contains("out --temporal " + temporal.address + " --store store");
        assertThat(model.requests).hasSize(30);
    }

    @Test
    void aFrozenSampleIsReplayedAndReusedOnWorkersWithoutACall() {
        ModelServer model = serve(ModelServer::quiz);
        project.quiz(20, model.arm());
        project.study("freeze", "--to", "frozen").exits(0);
        project.run("--out", "first", "--limit", "6").exits(0);
        worker(2);

        for (String drawing : List.of("--replay", "--reuse")) {
            Project.Ran ran = project.study(
                    on("run", "--closure", "frozen", "--limit", "6", "--format", "json", drawing, "first"));
            assertThat(ran.exits(0).counts("a")).containsExactly(6, 0, 0);
        }
        assertThat(model.requests).hasSize(6);
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void hiddenTestsOnWorkersGiveTheVeryGradingThatOneMachineGives() {
        for (int row = 0; row < 6; row++) {
            project.write("hidden/Q" + row + "/expected", row == 2 ? "other" : "Q" + row);
        }
        project.quiz(6, """
                roots: [.]
                arms: {a: {command: [sh, -c, "cat > answer; head -c 70000 /dev/zero | tr '\\\\0' x"], keep: [answer]}}
                criteria:
                  - {id: passes, assertion: {tests: {files: "hidden/{{q}}", command: [sh], stdin: "cmp answer expected && echo {{proof}}"}}}
                  - {id: polite, assertion: {semantic: Is it polite}}
                """);
        start(project.process(on("worker", "--slots", "2")), "store/worker.log");

        Project.Ran spread = project.run(on("--out", "out")).exits(0);
        JsonNode local = project.study("grade", "out").exits(0).json();

        assertThat(spread.err()).doesNotContain("this machine alone");
        assertThat(spread.counts("a")).containsExactly(0, 1, 5);
        assertThat(local.path("grading")).isEqualTo(spread.json().path("grading"));

        project.write("other.yaml", "criteria: [{id: any, assertion: {command: [\"true\"]}}]");
        assertThat(project.study(on("grade", "out", "--rubric", "other.yaml"))
                        .exits(0)
                        .err())
                .contains("Grading on this machine alone");
    }

    @Test
    void aWorkerWhoseGraderWouldGetAnotherSettingIsGivenNothingToGrade() throws InterruptedException {
        project.write("grade.sh", "[ \"$MODE\" = lenient ] && echo '{\"verdict\": \"achieved\"}'");
        project.quiz(2, """
                arms: {a: {recorded: x}}
                criteria: [{id: c, assertion: {command: [sh, grade.sh], passEnv: [MODE, TOOL_HOME]}}]""");
        Control strict = worker(1, Map.of("MODE", "strict"));
        project.environment.put("MODE", "lenient");
        Process run = start(project.process(on("run", "--out", "out")), "run.log");

        await(() -> read("run.log").contains("is not the coordinator's, in MODE\n") || !run.isAlive());
        assertThat(run.isAlive()).as(read("run.log")).isTrue();
        strict.cancel();
        worker(1, Map.of("TOOL_HOME", "/opt/elsewhere"));

        assertThat(run.waitFor()).as(read("run.log")).isZero();
        assertThat(project.study("report", "out").counts("a")).containsExactly(2, 0, 0);
    }

    @Test
    void aWorkerWhoseArmWouldBePassedAnotherValueIsGivenNoTrial() throws InterruptedException {
        project.quiz(2, "arms: {a: {command: [cat], passEnv: [SORT_KEY]}}");
        Control other = worker(1, Map.of("SORT_KEY", "timestamp"));
        project.environment.put("SORT_KEY", "relevance");
        Process run = start(project.process(on("run", "--out", "out")), "run.log");

        await(() -> read("run.log").contains("is not the coordinator's, in SORT_KEY\n") || !run.isAlive());
        assertThat(run.isAlive()).as(read("run.log")).isTrue();
        other.cancel();
        worker(1, Map.of());

        assertThat(run.waitFor()).as(read("run.log")).isZero();
    }

    @Test
    void aLaterWorkerCarriesOnWithoutWhatAProgramWroteBesideItsScript() throws InterruptedException {
        project.environment.put("GO", project.folder.resolve("go").toString());
        project.write(
                "agent.sh",
                "echo \"$TOOL_HOME\" >> \"$0.log\"; until [ -e \"$GO\" ]; do sleep 0.1; done; sort -u \"$0.log\" | wc -l");
        project.quiz(12, """
                arms: {a: {command: [sh, agent.sh], passEnv: [TOOL_HOME, GO]}}
                criteria: [{id: alone, assertion: {number: 1}}]""");
        Control first = worker(1, Map.of("TOOL_HOME", "/the-first-worker"));
        Process run = coordinator();
        await(() -> project.folder.resolve("out/manifest.json").toFile().exists());
        Path closure = project.folder.resolve(
                "store/" + Result.manifest(project.folder.resolve("out")).id() + "/closure");
        await(() -> closure.resolve("files/agent.sh.log").toFile().exists());
        first.drain();
        worker(1, Map.of("TOOL_HOME", "/the-second-worker"));
        project.write("go", "");

        await(() -> read("run.log").contains("was added") || !run.isAlive());

        assertThat(run.isAlive()).as(read("run.log")).isFalse();
        assertThat(project.study("report", "out").counts("a")).containsExactly(12, 0, 0);
    }

    @Test
    void aResumeFreezesAgainAStudyWhoseFilesInTheStoreWereChanged() throws InterruptedException {
        project.quiz(2, "arms: {a: {recorded: '{{a}}'}}");
        project.study(Control::drain, on("execute", "--out", "out")).exits(130);
        String id = Result.manifest(project.folder.resolve("out")).id();
        project.write("store/" + id + "/closure/files/quiz.csv", "damaged");
        worker(1);

        Process resume = start(project.process(on("resume", "out")), "run.log");

        await(() -> read("run.log").contains("was changed") || !resume.isAlive());
        assertThat(resume.isAlive()).as(read("run.log")).isFalse();
        assertThat(resume.waitFor()).isZero();
    }

    @Test
    void theNamespaceComesFromTemporalsOwnConfigurationFile() {
        Path file = project.write("temporal.toml", "[profile.lab]\nnamespace = \"second\"\n");
        project.environment.putAll(Map.of("TEMPORAL_CONFIG_FILE", file.toString(), "TEMPORAL_PROFILE", "lab"));
        project.quiz(2, "arms: {a: {recorded: \"{{a}}\"}}");
        worker(1);

        String id = project.run(on()).exits(0).json().path("result").asString();

        await(() -> temporal.ask("workflow", "list", "--namespace", "second").contains(id));
        assertThat(temporal.ask("workflow", "list", "--query", "WorkflowId STARTS_WITH 'study/" + id + "'"))
                .doesNotContain(id);
    }

    @Test
    void mistakesInTheArgumentsAreRefusedBeforeAResultExists() {
        project.quiz(2, "arms: {a: {recorded: \"{{a}}\"}}");

        assertThat(project.run("--temporal", temporal.address).exits(64).err()).contains("--store");
        assertThat(project.run("--temporal", temporal.address, "--store", "absent")
                        .exits(64)
                        .err())
                .contains("is not a folder");
        assertThat(project.run("--temporal", "http://" + temporal.address, "--store", "store")
                        .exits(64)
                        .err())
                .contains("HOST:PORT");
        assertThat(project.study(on("worker", "--slots", "0")).exits(64).err()).contains("--slots");
        assertThat(project.folder.resolve("study-results")).doesNotExist();
    }

    @Test
    void aRunWithoutAClusterLoadsNoneOfTemporalsClasses() throws InterruptedException {
        project.quiz(2, "arms: {a: {recorded: \"{{a}}\"}}");
        ProcessBuilder local = project.process("run");
        local.command().add(1, "-verbose:class");

        assertThat(start(local, "classes.log").waitFor()).isZero();

        assertThat(read("classes.log"))
                .contains("dev.study.cli.RunVerb")
                .doesNotContain(" io.temporal.", " io.grpc.", " dev.study.temporal.");
    }
}
