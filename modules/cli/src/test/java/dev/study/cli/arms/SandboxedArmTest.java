package dev.study.cli.arms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.adapters.Workers;
import dev.study.core.Cause;
import dev.study.core.Control;
import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.core.TrialId;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NeedsSandbox.class)
@Slow
class SandboxedArmTest {
    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    private TrialRecord run() {
        project.run("--out", "out");
        assertThat(project.folder.resolve("out"))
                .as(() -> project.study("check").err())
                .exists();
        try (Result result = project.open("out")) {
            return result.trial(new TrialId(1, 1, 1));
        }
    }

    private String output() {
        TrialRecord trial = run();
        assertThat(trial.attempt().failure()).isNull();
        return Workers.output(trial).strip();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "roots: [.]\narms: {one: {sandbox: true, %s}}",
                "arms: {one: {sandbox: true, runtime: {readPaths: [.]}, %s}}",
                "roots: [.]\narms: {one: {sandbox: true, runtime: {readPaths: [., lib]}, %s}}"
            })
    void seesItsCodeButNoAnswerWhereverThatLies(String arms) {
        for (String name : List.of(
                "lib/code.txt",
                "hidden/Q0/test.sh",
                "hidden/unused/test.sh",
                "grade.py",
                ".env",
                ".git/old",
                "study-results/old/x")) {
            project.write(name, "x");
        }
        project.write("rubric.yaml", """
                criteria:
                  - {id: a, assertion: {tests: {files: "hidden/{{q}}", command: ["true"], junit: r.xml}}}
                  - {id: b, assertion: {command: [sh, grade.py]}}
                """);
        project.write("agent.sh", "cd \"$(dirname \"$0\")\"; (echo x >>lib/code.txt) 2>&-; grep -rls . . | sort");
        project.write("quiz.csv", "q\nQ0\n");
        project.write(
                "study.yaml",
                "dataset: quiz.csv\ninput: go\nrubric: rubric.yaml\n" + arms.formatted("command: [sh, agent.sh]"));

        assertThat(output().lines()).containsExactly("./agent.sh", "./lib/code.txt");
        assertThat(project.folder.resolve("lib/code.txt")).hasContent("x");
    }

    @Test
    void seesNoFileThatIsNotNamedAndKeepsNothingThroughALink() {
        Path outside = project.write("private.txt", "mine");
        project.write("start/given", "given");
        project.write("agent.sh", "cat given made " + outside + " 2>&-; ln -s " + outside + " link; echo new >new");
        project.quiz(
                1,
                "arms: {one: {command: [sh, agent.sh], sandbox: true, workspace: start, setup: [sh, -c, 'echo made >made'], keep: changes}}");

        TrialRecord trial = run();

        assertThat(Workers.output(trial)).isEqualToIgnoringWhitespace("givenmade");
        assertThat(trial.attempt().files()).extracting(KeptFile::path).containsExactly("new");
    }

    @Test
    void reachesTheGatewayAndNoOtherPort() throws IOException {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.write("agent.py", """
                    import json, os, sys, urllib.request
                    def ask(base):
                        body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Q0"}]}).encode()
                        request = urllib.request.Request(base + "/chat/completions", body, {"content-type": "application/json"})
                        return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]
                    print(ask(os.environ["OPENAI_BASE_URL"]))
                    try: ask(sys.argv[1])
                    except OSError as error: print(type(error.reason).__name__)
                    """);
            project.quiz(1, """
                    providers: {lab: {wire: openai, url: "%s"}}
                    arms: {one: {command: [python3, agent.py, "%s"], provider: lab, sandbox: true}}
                    """.formatted(server.url(), server.url()));

            assertThat(output()).isEqualTo("A0\nConnectionRefusedError");
            assertThat(server.requests).hasSize(1);
        }
    }

    @Test
    void aWorkerIsConfinedAndMayUseAVirtualEnvironment() throws IOException {
        Files.copy(Workers.CLIENTS.resolve("python/study_worker.py"), project.folder.resolve("study_worker.py"));
        Files.createDirectories(project.folder.resolve("venv/bin"));
        Files.createSymbolicLink(project.folder.resolve("venv/bin/python"), Path.of("/usr/bin/python3"));
        project.write("agent.py", """
                import os
                from study_worker import Adapter, serve
                class Peek(Adapter):
                    def execute(self, goal, trial): return " ".join(sorted(os.listdir(os.path.dirname(__file__))))
                serve(Peek)
                """);
        project.quiz(
                1,
                "roots: [study_worker.py, venv]\narms: {one: {worker: [venv/bin/python, -B, agent.py], sandbox: true, validate: true}}");

        assertThat(output()).isEqualTo("agent.py study_worker.py venv");
    }

    @Test
    void aJavaAdapterIsConfined() {
        Workers.compile(project, "classes", "Peek", """
                import dev.study.adapter.*;
                public class Peek implements StudyAdapter {
                    public Object execute(Goal goal, Trial trial) { return String.join(" ", new java.io.File("%s").list()); }
                }
                """.formatted(project.folder));
        project.quiz(1, "arms: {one: {java: {class: Peek, classpath: [classes]}, sandbox: true}}");

        assertThat(output()).isEqualTo("classes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"command", "worker"})
    void passingACapIsTheArmsOwnFailure(String kind) {
        // A sparse file passes the cap without filling anything.
        project.quiz(
                1, "arms: {one: {%s: [sh, -c, 'truncate -s 900M a b c; sleep 600'], sandbox: true}}".formatted(kind));

        Failure failure = run().attempt().failure();

        assertThat(failure.cause()).isEqualTo(Cause.CAPACITY);
        assertThat(failure.message()).contains("used more than 2048 MiB of disk");
    }

    @Test
    void aProgramOutsideTheSystemMustBeNamedInTheRuntime() {
        project.write("home/bin/answer", "#!/bin/sh\necho $WORD\n").toFile().setExecutable(true);
        project.environment.put("PATH", project.folder.resolve("home/bin") + ":/usr/bin");
        project.quiz(1, "arms: {one: {command: [answer], sandbox: true}}");
        assertThat(project.study("check").exits(64).err()).contains("there is no program \"answer\"");

        project.quiz(
                1,
                "arms: {one: {command: [answer], sandbox: true, runtime: {executables: [answer], environment: {WORD: A0}}}}");
        assertThat(output()).isEqualTo("A0");
    }

    @Test
    void doesNotSeeTheTestsThatAManifestsRuntimeNamesButKeepsAToolThatItNamesToo() {
        project.write("hidden/run", "#!/bin/sh\n").toFile().setExecutable(true);
        project.write("tools/shared.txt", "x");
        project.write("SPEC.md", "It works.");
        project.write("Q0.yaml", """
                targets: [{id: spec, path: SPEC.md}]
                runtime: {executables: [hidden/run], readPaths: [tools]}
                """);
        project.write("agent.sh", "cd \"$(dirname \"$0\")\"; grep -rls . hidden tools; true");
        project.write("quiz.csv", "q\nQ0\n");
        project.write("study.yaml", """
                dataset: quiz.csv
                input: go
                roots: [.]
                arms: {one: {sandbox: true, runtime: {readPaths: [tools]}, command: [sh, agent.sh], keep: changes}}
                criteria: [{id: works, assertion: {evaluate: "{{q}}.yaml"}}]
                """);

        assertThat(output()).isEqualTo("tools/shared.txt");

        project.study(Control::drain, "execute", "study.yaml", "--out", "cut").exits(130);
        project.study("resume", "cut").exits(0);
        try (Result resumed = project.open("cut")) {
            assertThat(Workers.output(resumed.trial(new TrialId(1, 1, 1))).strip())
                    .isEqualTo("tools/shared.txt");
        }
    }
}
