package dev.study.cli.closures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.api.Study;
import dev.study.cli.Project;
import dev.study.cli.adapters.Workers;
import dev.study.core.Control;
import dev.study.core.internal.io.DurableFiles;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class FreezeTest {
    private static final String STUDY = """
            name: demo
            dataset: ../data/quiz.csv
            input: "{{q}}"
            rubric: ../grading/rubric.yaml
            roots: [lib]
            arms: {a: {command: [python3, lib/agent.py], workspace: "tasks/{{q}}"}}
            """;
    private static final String RUBRIC = "criteria: [{id: right, assertion: {command: [sh, grade.sh]}}]";
    private static final String KEY = "made-up-credential";

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        project.write("src/study/study.yaml", STUDY);
        project.write("src/study/lib/words.py", "PREFIX = 'A'");
        project.write("src/study/lib/agent.py", "import words\nprint(words.PREFIX + open('n').read())");
        project.write("src/study/lib/.env", "TOKEN=" + KEY);
        project.write("src/study/tasks/Q0/n", "0");
        project.write("src/study/tasks/Q1/n", "1");
        project.write("src/data/quiz.csv", "q\nQ0\nQ1\n");
        project.write("src/grading/rubric.yaml", RUBRIC);
        project.write("src/grading/grade.sh", "grep -q 'A[01]' && echo '{\"verdict\": \"achieved\"}'");
    }

    private Project.Ran freeze(String... flags) {
        return project.study(Stream.concat(Stream.of("freeze", "src/study", "--to", "frozen"), Stream.of(flags))
                .toArray(String[]::new));
    }

    private void moveAway() throws IOException {
        DurableFiles.delete(project.folder.resolve("src"));
        Files.move(project.folder.resolve("frozen"), project.folder.resolve("moved"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFrozenStudyIsRunResumedAndGradedWithoutItsSource(boolean absolute) throws IOException {
        String src = project.folder + "/src/";
        if (absolute) {
            project.write(
                    "src/study/study.yaml",
                    STUDY.replace("../", src).replace("lib", src + "study/lib").replace("tasks", src + "study/tasks"));
        }
        String fingerprint = project.study("check", "src/study")
                .exits(0)
                .json()
                .path("fingerprint")
                .asString();
        assertThat(freeze().exits(0).json().path("skipped").findValuesAsString("path"))
                .containsExactly("lib/.env");
        assertThat(project.stored("frozen/files")).doesNotContain(KEY);
        moveAway();

        project.study(
                        Control::drain,
                        "execute",
                        "demo",
                        "--closure",
                        "moved",
                        "--expected",
                        fingerprint,
                        "--out",
                        "out")
                .exits(130);
        project.study("resume", "out").exits(0);
        project.study("grade", "out").exits(0);

        assertThat(project.study("report", "out").counts("a")).containsExactly(2, 0, 0);
        assertThat(Study.fromClosure(project.folder.resolve("moved"))
                        .environment(project.environment)
                        .check()
                        .fingerprint())
                .isEqualTo(fingerprint);
    }

    @Test
    void aBundleIsFrozenWithItsProfile() throws IOException {
        project.write("src/studies/memory/study.json", """
                {"name": "memory", "driver": "desk", "arms": ["a"], "scenarios": ["shift"], "rubric": "rubric.json"}""");
        project.write(
                "src/studies/memory/rubric.json",
                "{\"criteria\": [{\"id\": \"c\", \"assertion\": {\"equals\": \"hi\"}}]}");
        project.write(
                "src/studies/desk/scenarios/shift.json",
                "{\"id\": \"shift\", \"goals\": [{\"id\": \"g\", \"input\": \"?\"}]}");
        project.write("src/studies/desk/profiles/ci.json", "{\"name\": \"ci\", \"roots\": [\"studies/desk/lib\"]}");
        project.write("src/studies/desk/adapter.json", "{\"command\": [\"sh\", \"agent.sh\"]}");
        project.write("src/studies/desk/agent.sh", "cat \"$(dirname \"$0\")/lib/word\"");
        project.write("src/studies/desk/lib/word", "hi");
        project.study("freeze", "src/memory", "--profile", "ci", "--to", "frozen")
                .exits(0);
        moveAway();

        assertThat(project.study("run", "memory", "--closure", "moved", "--format", "json")
                        .exits(0)
                        .counts("a"))
                .containsExactly(1, 0, 0);
        project.study("check", "other", "--closure", "moved").exits(64);
        project.study("check", "memory", "--closure", "moved", "--profile", "local")
                .exits(64);
        project.study("execute", "--closure", "moved", "--out", "moved/out").exits(64);
    }

    @Test
    void aSampleIsFrozenAsASample() {
        freeze("--limit", "1").exits(0);

        assertThat(project.study("check", "--closure", "frozen")
                        .exits(0)
                        .json()
                        .path("trials")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void everyAddedMissingOrChangedMemberIsNamed() throws IOException {
        freeze().exits(0);
        project.study("execute", "--closure", "frozen", "--out", "out").exits(0);
        project.write("frozen/files/study/lib/__pycache__/words.pyc", "planted");
        project.write("frozen/files/grading/grade.sh", "edited");
        Files.delete(project.folder.resolve("frozen/files/data/quiz.csv"));

        assertThat(project.study("check", "demo", "--closure", "frozen")
                        .exits(1)
                        .err())
                .contains("words.pyc was added", "grade.sh was changed", "quiz.csv is missing");
        assertThat(project.study("grade", "out").exits(1).err()).contains("grade.sh was changed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workspace:     | env: {SEARCH_KEY: made-up-literal}, workspace:      | "SEARCH_KEY" seems to hold a credential
            lib/agent.py]  | lib/agent.py, lib/.env]                             | "lib/.env" holds credentials
            name: demo     | profiles: {ci: {providers: {p: {headers: {Authorization: Bearer made-up-literal}}}}} | holds a key
            roots: [lib]   | roots: [gone]                                       | no file or folder
            """)
    void aRefusedFreezeLeavesNothing(String sound, String faulty, String expected) {
        project.write("src/study/study.yaml", STUDY.replace(sound, faulty));

        assertThat(freeze().exits(64).err()).contains(expected).doesNotContain("made-up");
        assertThat(project.folder.resolve("frozen")).doesNotExist();
    }

    @Test
    void aKeyOfTheEnvironmentInACapturedFileIsRefused() {
        project.environment.put("SEARCH_KEY", KEY);
        project.write("src/study/study.yaml", STUDY.replace("workspace:", "passEnv: [SEARCH_KEY], workspace:"));
        project.write("src/study/lib/config.py", "KEY = '" + KEY + "'");

        assertThat(freeze().exits(64).err()).contains("\"lib/config.py\" holds a key");
    }

    @Test
    void aCopyThatWouldReadOutsideItselfIsRemoved() {
        project.write("src/grading/rubric.yaml", RUBRIC.replace("grade.sh", project.folder + "/src/grading/grade.sh"));

        assertThat(freeze().exits(64).err()).contains("rubric.yaml:1", "would still read");
        assertThat(project.folder.resolve("frozen")).doesNotExist();
    }

    @Test
    void aFolderThatExistsIsLeftAlone() {
        project.write("frozen/mine", "kept");

        freeze().exits(64);
        assertThat(project.stored("frozen")).isEqualTo("kept");
    }

    @Test
    void aWorkerThatValidatesLeavesNothingInItsClosureAndGradesFromIt() throws IOException {
        project.write("src/study/study_worker.py", Files.readString(Workers.CLIENTS.resolve("python/study_worker.py")));
        project.write("src/study/adapter.py", """
                from study_worker import Adapter, Grade, serve
                class Echo(Adapter):
                    def execute(self, goal, trial): return goal.input
                    def grade(self, request): return Grade(request.output == request.assertion, "compared")
                serve(Echo)
                """);
        project.write("src/study/study.yaml", """
                dataset: ../data/quiz.csv
                input: "{{q}}"
                roots: [study_worker.py]
                arms: {a: {worker: [%s, adapter.py], validate: true}}
                criteria: [{id: c, assertion: {adapter: "{{q}}"}}]
                """.formatted(Workers.PYTHON));
        freeze().exits(0);
        moveAway();

        assertThat(Files.readString(project.folder.resolve("moved/closure.json")))
                .doesNotContain("__pycache__");
        assertThat(project.study("run", "--closure", "moved", "--out", "out", "--format", "json")
                        .counts("a"))
                .containsExactly(2, 0, 0);
        Files.move(project.folder.resolve("moved"), project.folder.resolve("again"));
        assertThat(project.study("grade", "out").exits(64).err()).contains("adapters were in", "--closure DIR");
        project.study("grade", "out", "--closure", "again").exits(0);
        assertThat(project.study("report", "out").counts("a")).containsExactly(2, 0, 0);
    }

    @Test
    void aClosureThatMovedAfterTheRunIsNamedToResumeAndGrade() throws IOException {
        freeze().exits(0);
        project.study(Control::drain, "execute", "--closure", "frozen", "--out", "out")
                .exits(130);
        project.write("src/study/lib/words.py", "PREFIX = 'B'");
        project.study("freeze", "src/study", "--to", "other").exits(0);
        moveAway();

        assertThat(project.study("resume", "out").exits(64).err()).contains("--closure DIR");
        assertThat(project.study("resume", "out", "--closure", "other")
                        .exits(64)
                        .err())
                .contains("does not hold the study");
        assertThat(project.study("resume", "out", "--closure", "moved")
                        .exits(0)
                        .json()
                        .path("next")
                        .toString())
                .contains("grade", "--closure");
        project.study("grade", "out", "--closure", "moved").exits(0);

        assertThat(project.study("report", "out").counts("a")).containsExactly(2, 0, 0);
        project.write("moved/files/grading/grade.sh", "edited");
        assertThat(project.study("grade", "out", "--closure", "moved").exits(1).err())
                .contains("grade.sh was changed");
    }
}
