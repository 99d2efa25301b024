package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.adapter.StudyAdapter;
import dev.study.cli.Project;
import dev.study.core.Evidence;
import dev.study.core.Product;
import dev.study.core.Stop;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.Slow;
import dev.study.testkit.VectorClients;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.StringNode;

@Slow
class ClientsTest {

    @TempDir
    Path folder;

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
                  - {id: own-limit, goals: [{id: g, input: {do: budget, value: half}}]}
                  - {id: inner-ticket-cannot-fit, goals: [{id: g, input: {do: nested, value: 95}}]}
                criteria:
                  - {id: kept, assertion: {adapter: b}}
                  - {id: absent, scenario: notes, goal: first, assertion: {adapter: z}}
                  - {id: product, scenario: notes, assertion: {json: [a, b]}}
                  - {id: cheap, scenario: notes, assertion: {within: {tokens: 7}}}
                """.formatted(
                        Json.string(VectorClients.python()),
                        Json.string(VectorClients.node()),
                        "VectorAdapter",
                        Json.string(VectorClients.compileJava(folder.resolve("classes"), StudyAdapter.class))));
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
                assertThat(Workers.trial(result, 2, arm)
                                .attempt()
                                .observations()
                                .get(0)
                                .product())
                        .isEqualTo(new Product(StringNode.valueOf("half"), true));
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
