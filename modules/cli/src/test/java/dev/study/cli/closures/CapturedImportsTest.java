package dev.study.cli.closures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A module that a script imports counts as the script does. */
@Slow
class CapturedImportsTest {
    private static final String GRADER = "criteria: [{id: c, assertion: {command: [python3, -B, grade.py]}}]\n";

    private final Project project;

    CapturedImportsTest(@TempDir Path folder) {
        project = new Project(folder);
        project.write("app.py", "import middle\nprint(middle.TEXT)");
        project.write("middle.py", "from lib.words import TEXT");
        project.write("lib/__init__.py", "");
        project.write("lib/words.py", "TEXT = 'A0'");
        project.write("grade.py", "from lib.marks import VERDICT\nprint('{\"verdict\": \"%s\"}' % VERDICT)");
        project.write("lib/marks.py", "VERDICT = 'achieved'");
    }

    private String fingerprint() {
        return project.study("check").exits(0).json().path("fingerprint").asString();
    }

    @Test
    void anEditRunsAgainOnlyTheArmThatImportsIt() {
        project.quiz(1, "arms: {a: {command: [python3, -B, app.py]}, b: {command: [echo, A0]}}");
        assertThat(project.run("--out", "old").counts("a")).containsExactly(1, 0, 0);
        project.write("lib/words.py", "TEXT = 'no'");

        Project.Ran again = project.run("--reuse", "old").exits(0);

        assertThat(again.counts("a")).containsExactly(0, 1, 0);
        assertThat(again.json().at("/provenance/reused/0/trials").asInt()).isEqualTo(1);
    }

    @Test
    void soDoesAnUpgradeOfAProgramOnThePath(@TempDir Path bin) throws IOException {
        project.environment.merge("PATH", bin.toString(), (rest, first) -> first + ":" + rest);
        Path agent = Files.writeString(bin.resolve("agent"), "#!/bin/sh\necho A0");
        assertThat(agent.toFile().setExecutable(true)).isTrue();
        project.quiz(1, "arms: {a: {command: [agent]}}");
        assertThat(project.run("--out", "old").counts("a")).containsExactly(1, 0, 0);
        assertThat(project.run("--reuse", "old").json().at("/provenance/reused"))
                .hasSize(1);

        Files.writeString(agent, "#!/bin/sh\necho no");

        assertThat(project.run("--reuse", "old").counts("a")).containsExactly(0, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{worker: [python3, app.py]}",
                "{command: [cat], setup: [python3, app.py]}",
                "{model: ollama/m, tools: [{name: t, description: d, command: [python3, app.py]}]}",
                "{model: ollama/m, tools: [{mcp: [python3, app.py]}]}"
            })
    void itIsPartOfTheFingerprintWhereverTheScriptIsNamed(String arm) {
        project.quiz(1, "arms: {a: " + arm + "}");
        String before = fingerprint();

        project.write("lib/marks.py", "");
        assertThat(fingerprint()).isEqualTo(before);
        project.write("lib/words.py", "");
        assertThat(fingerprint()).isNotEqualTo(before);
    }

    @Test
    void anInstalledPackageCountsByItsDescriptionAndIsFrozenOnlyAsARoot() {
        project.write("app.mjs", "import pad from '@left/pad'");
        project.write("node_modules/@left/pad/package.json", "{\"version\": \"1.0.0\"}");
        project.quiz(1, "arms: {a: {command: [cat, app.mjs]}}");
        String before = fingerprint();
        project.write("node_modules/@left/pad/package.json", "{\"version\": \"1.0.1\"}");

        assertThat(fingerprint()).isNotEqualTo(before);
        assertThat(project.study("freeze", "--to", "frozen").exits(64).err())
                .containsOnlyOnce("is not captured")
                .contains("roots: [\"node_modules\"]");
        project.quiz(1, "arms: {a: {command: [cat, app.mjs]}}\nroots: [node_modules]");
        project.study("freeze", "--to", "frozen").exits(0);
    }

    @Test
    void aGradersModuleIsPartOfTheGradingsId() {
        project.quiz(1, GRADER + "arms: {a: {recorded: x}}");
        String before =
                project.run("--out", "out").exits(0).json().path("grading").asString();
        project.write("lib/marks.py", "VERDICT = 'achieved'  # edited");

        project.study("grade", "out").exits(0);

        assertThat(project.folder.resolve("out/gradings").toFile().list())
                .hasSize(2)
                .contains(before);
    }

    @Test
    void aClosureHoldsIt() {
        project.quiz(1, GRADER + "arms: {a: {command: [python3, app.py]}}");
        project.study("freeze", "--to", "frozen").exits(0);
        project.write("lib/words.py", "broken");
        project.write("lib/marks.py", "broken");

        Project.Ran ran = project.study("run", "--closure", "frozen", "--format", "json");

        assertThat(ran.exits(0).counts("a")).containsExactly(1, 0, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "roots: [.]\n"})
    @ExtendWith(NeedsSandbox.class)
    void aSandboxedArmSeesItsOwnAndNotAGraders(String roots) {
        project.write("app.py", """
                import os, middle
                print(middle.TEXT, os.path.exists(os.path.dirname(__file__) + "/lib/marks.py"))
                """);
        project.quiz(1, roots + GRADER + "arms: {a: {command: [python3, app.py], sandbox: true}}");

        project.run("--out", "out").exits(0);

        assertThat(project.stored("out")).contains("A0 False");
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void aSandboxedArmSharesOneWithAGraderOnlyWhenItsRuntimeSaysSo() {
        project.write("app.py", "from lib import marks\nprint('saw', marks.VERDICT)");
        String study = GRADER + "arms: {a: {command: [python3, app.py], sandbox: true%s}}";
        project.quiz(1, study.formatted(""));
        assertThat(project.study("check").exits(64).err()).contains("imports \"lib/marks.py\", which grading reads");

        project.quiz(1, study.formatted(", runtime: {readPaths: [lib/marks.py]}"));
        project.run("--out", "out").exits(0);
        assertThat(project.stored("out")).contains("saw achieved");
    }
}
