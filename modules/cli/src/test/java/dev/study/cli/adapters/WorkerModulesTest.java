package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a Python or Node worker is told, may load, and grades. */
@Slow
class WorkerModulesTest {
    private final Project project;

    WorkerModulesTest(@TempDir Path folder) throws IOException {
        project = new Project(folder);
        project.write("study_worker.py", Files.readString(Workers.CLIENTS.resolve("python/study_worker.py")));
        project.write("study-worker.mjs", Files.readString(Workers.CLIENTS.resolve("node/study-worker.mjs")));
        project.write("lib/words.py", "TEXT = 'A0'");
        project.write("lib/words.mjs", "export const TEXT = 'A0';");
        project.write("adapter.py", """
                import os, runpy
                from study_worker import Adapter, serve
                class Loads(Adapter):
                    def execute(self, goal, trial):
                        return runpy.run_path(os.path.dirname(__file__) + "/lib/words.py")["TEXT"]
                serve(Loads)
                """);
        project.write("adapter.mjs", """
                import { serve } from "./study-worker.mjs";
                const name = "./lib/words.mjs";
                serve(() => ({ execute: async () => (await import(name)).TEXT }));
                """);
    }

    private static String worker(String language) {
        return Json.string(
                language.equals("py") ? List.of(Workers.PYTHON, "-B", "adapter.py") : List.of("node", "adapter.mjs"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"py", "mjs"})
    void aModuleThatIsNotCapturedFailsTheTrialByName(String language) {
        String arms = "arms: {a: {worker: " + worker(language) + "}}";
        project.quiz(1, arms);
        Project.Ran stray = project.run().exits(1);
        assertThat(stray.counts("a")).containsExactly(0, 0, 1);
        assertThat(stray.out()).contains("words." + language + ", which is not captured");

        project.quiz(1, arms + "\nroots: [lib]");
        assertThat(project.run().exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"py", "mjs"})
    void validatingRunsNothingUnderStudy(String language) {
        String marker = Json.string(project.folder.resolve("ran").toString());
        project.write("agent.py", "open(" + marker + ", 'w')");
        project.write("agent.mjs", "import fs from 'node:fs'; fs.writeFileSync(" + marker + ", '');");
        project.write("adapter.py", "import study_worker, agent");
        project.write("adapter.mjs", "import './study-worker.mjs'; import './agent.mjs';");
        project.quiz(
                1, "agent: agent.%s\narms: {a: {worker: %s, validate: true}}".formatted(language, worker(language)));

        assertThat(project.study("check").exits(64).err()).contains("agent." + language + " is under study");
        assertThat(project.folder.resolve("ran")).doesNotExist();
    }

    @Test
    void anAdapterKnowsItsLimitsAndGradesOnlyTheStopsThatAreItsArmsOwn() {
        project.write("adapter.py", """
                from study_worker import *
                class Stops(Adapter):
                    def execute(self, goal, trial):
                        raise TrialFailure(goal.input, "stop", partial=[trial.room["context"], trial.bounds["goal"]["calls"]])
                    def grade(self, request):
                        return Grade(request.output == request.assertion, request.failure["cause"])
                serve(Stops)
                """);
        project.write("study.yaml", """
                room: {context: 512}
                bounds: {goal: {calls: 3}}
                arms: {a: {worker: %s}}
                failures: {crash: unsuccessful}
                scenarios:
                  - {id: expected, goals: [{id: g, input: capacity}, {id: left, input: x}]}
                  - {id: counted, goals: [{id: g, input: crash}]}
                  - {id: not-its-own, goals: [{id: g, input: infrastructure}]}
                criteria:
                  - {id: partial, goal: g, assertion: {adapter: [512, 3]}}
                  - {id: unexecuted, scenario: expected, goal: left, assertion: {adapter: x}}
                """.formatted(worker("py")));
        project.study("execute", "study.yaml", "--out", "out");

        assertThat(project.study("run", "study.yaml", "--format", "json")
                        .json()
                        .at("/operations/goals/partial")
                        .asInt())
                .isEqualTo(3);
        assertThat(Workers.judgments(project))
                .map(judgment -> judgment.verdict() + " " + judgment.reason().split(" ", 2)[0])
                .containsExactly("achieved capacity", "unsuccessful capacity", "unsuccessful goal", "unknown goal");
    }
}
