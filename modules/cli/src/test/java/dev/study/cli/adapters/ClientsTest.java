package dev.study.cli.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Evidence;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.Slow;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

@Slow
class ClientsTest {
    private static final Map<String, List<String>> CLIENTS = new TreeMap<>(Map.of(
            "python", Workers.pythonVectors(),
            "node", Workers.nodeVectors(),
            "java",
                    List.of(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            Workers.location(dev.study.adapter.StudyAdapter.class) + ":"
                                    + Workers.location(JsonParser.class),
                            "dev.study.adapter.internal.AdapterMain",
                            VectorAdapter.class.getName(),
                            "--entry",
                            Workers.location(VectorAdapter.class))));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyClientPassesTheSameVectors() throws IOException {
        JsonNode vectors = Json.parse(Files.readAllBytes(Workers.CLIENTS.resolve("vectors/vectors.json")));
        return CLIENTS.entrySet().stream()
                .flatMap(client -> vectors.propertyStream()
                        .map(vector -> DynamicTest.dynamicTest(
                                client.getKey() + ": " + vector.getKey(),
                                () -> play(client.getValue(), vector.getValue()))));
    }

    private static void play(List<String> client, JsonNode steps) throws Exception {
        var builder = new ProcessBuilder(client);
        builder.environment().put("STUDY_WORKER", "trial");
        Process worker = builder.start();
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(worker::destroyForcibly);
        try (BufferedReader frames = worker.inputReader(UTF_8)) {
            for (JsonNode step : steps) {
                if (step.has("study")) {
                    worker.getOutputStream().write((Json.string(step.path("study")) + "\n").getBytes(UTF_8));
                    worker.getOutputStream().flush();
                } else {
                    String line = frames.readLine();
                    assertThat(line).as("%s, for %s", client, step).isNotNull();
                    assertThat(step.path("worker").equals(ClientsTest::compare, Json.parse(line)))
                            .as("%s sent %s for %s", client, line, step)
                            .isTrue();
                }
            }
            worker.getOutputStream().close();
            assertThat(frames.readLine()).isNull();
            assertThat(worker.waitFor()).isZero();
        } finally {
            worker.destroyForcibly();
        }
    }

    /** Text that starts with * stands for any that ends like the rest of it. */
    private static int compare(JsonNode expected, JsonNode sent) {
        boolean open = expected.isString() && expected.stringValue().startsWith("*") && sent.isString();
        return (open ? sent.stringValue().endsWith(expected.stringValue().substring(1)) : expected.equals(sent))
                ? 0
                : 1;
    }

    @Test
    void oneStudyGivesTheSameJudgmentsThroughAllThree() {
        var project = new Project(folder);
        project.write("study.yaml", """
                settings: {depth: 1}
                bounds: {goal: {tokens: 100}}
                failures: {capacity: unsuccessful}
                arms:
                  python: {worker: %s}
                  node: {worker: %s}
                  java: {java: {class: %s, classpath: [%s]}}
                scenarios:
                  - id: notes
                    goals:
                      - {id: first, input: {do: note, value: a}}
                      - {id: aside, input: {do: print, value: stray}}
                      - {id: work, input: {do: tool, value: 7}}
                      - {id: second, input: {do: note, value: b}}
                  - {id: own-limit, goals: [{id: g, input: {do: budget}}]}
                  - {id: inner-ticket-cannot-fit, goals: [{id: g, input: {do: nested, value: 95}}]}
                criteria:
                  - {id: kept, assertion: {adapter: b}}
                  - {id: absent, scenario: notes, goal: first, assertion: {adapter: z}}
                  - {id: product, scenario: notes, assertion: {json: [a, b]}}
                  - {id: cheap, scenario: notes, assertion: {within: {tokens: 7}}}
                """.formatted(
                        Json.string(Workers.pythonVectors()),
                        Json.string(Workers.nodeVectors()),
                        VectorAdapter.class.getName(),
                        Json.string(Workers.location(VectorAdapter.class))));
        project.study("execute", "study.yaml", "--out", "out").exits(0);

        Map<Integer, List<String>> byArm = Workers.judgments(project).stream()
                .collect(Collectors.groupingBy(
                        judgment -> judgment.trial().arm(),
                        Collectors.mapping(
                                judgment -> (judgment.verdict() + " " + judgment.reason() + " " + judgment.references())
                                        .replaceAll("-a\\d", ""),
                                Collectors.toList())));

        assertThat(byArm.get(1)).isEqualTo(byArm.get(2)).isEqualTo(byArm.get(3));
        assertThat(byArm.get(1))
                .map(line -> line.split(" ")[0])
                .containsExactly("achieved", "unsuccessful", "achieved", "achieved", "unsuccessful", "unsuccessful");
        assertThat(byArm.get(1).get(0)).isEqualTo("achieved kept: 1 found by goal second [r1-s1/evidence#2]");
        try (Result result = project.open("out")) {
            for (int arm = 1; arm <= 3; arm++) {
                assertThat(Workers.trial(result, 1, arm)
                                .evidence()
                                .get(2)
                                .value()
                                .asString())
                        .endsWith("stray\n");
                assertThat(Workers.trial(result, 2, arm).attempt().failure().stop())
                        .isEqualTo(new Stop("budget", "steps", new BigDecimal("2.5"), null));
                assertThat(Workers.trial(result, 3, arm).attempt().failure().stop())
                        .isEqualTo(Stop.of("scope", "Goal tokens", 100L, 105L));
            }
        }
    }

    @Test
    void childProcessesPrintToStderrAndWorkMayOverlap() {
        var project = new Project(folder);
        project.write("adapter.py", """
                import asyncio, os
                from study_worker import Adapter, serve
                class Busy(Adapter):
                    async def execute(self, goal, trial):
                        os.system("echo from a child")
                        def tool():
                            trial.admit("tool", 60, 0).settle(1, 0)
                            trial.evidence("tool", None)
                        await asyncio.gather(*(asyncio.to_thread(tool) for _ in range(5)))
                        return "done"
                serve(Busy)
                """);
        project.write("adapter.mjs", """
                import { execSync } from "node:child_process";
                import { serve } from %s;
                serve(() => ({ async execute(goal, trial) {
                  execSync("echo from a child", { stdio: ["ignore", "inherit", "inherit"] });
                  await Promise.all([1, 2, 3, 4, 5].map(async () => (await trial.admit("tool", 60, 0)).settle(1, 0)));
                  for (let i = 0; i < 1000; i++) trial.evidence("not awaited", i);
                  return "done";
                } }));
                """.formatted(Json.string(
                Workers.CLIENTS.resolve("node/study-worker.mjs").toUri().toString())));
        project.quiz(1, """
                bounds: {goal: {tokens: 100}}
                arms: {python: {worker: %s}, node: {worker: [node, adapter.mjs]}}""".formatted(Json.string(Workers.python("adapter.py"))));

        assertThat(project.run("--out", "out").exits(0).spent("tokens")).isEqualTo(10);

        try (Result result = project.open("out")) {
            for (int arm = 1; arm <= 2; arm++) {
                TrialRecord trial = Workers.trial(result, 1, arm);
                assertThat(Workers.output(trial)).isEqualTo("done");
                assertThat(trial.evidence())
                        .hasSize(arm == 1 ? 6 : 1001)
                        .last()
                        .isEqualTo(new Evidence("stderr", null, StringNode.valueOf("from a child\n")));
            }
        }
    }
}
