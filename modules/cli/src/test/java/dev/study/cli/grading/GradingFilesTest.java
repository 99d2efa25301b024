package dev.study.cli.grading;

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
import org.junit.jupiter.params.provider.CsvSource;

/** No file that grading reads may lie in a workspace. */
@Slow
class GradingFilesTest {
    private final Project project;

    GradingFilesTest(@TempDir Path folder) throws IOException {
        project = new Project(folder);
        project.write("quiz.csv", "q,task\nQ0,a\n");
        project.write("tasks/clean/start.txt", "");
        project.write("tasks/a/key.csv", "id,a\n1,A0\n");
        project.write("tasks/a/rubric.yaml", "criteria: [{id: c, assertion: {equals: A0}}]");
        project.write("tasks/a/marks.py", "ANSWER = 'A0'");
        project.write("tasks/a/SPEC.md", "It builds.");
        project.write("grade.py", "from tasks.a import marks");
        project.write("a.yaml", """
                targets: [{id: spec, path: tasks/a/SPEC.md}]
                obligations: [{id: builds, quote: It builds, check: [{process: {argv: ["true"]}, expect: {exit: 0}}]}]
                """);
        Files.createSymbolicLink(folder.resolve("linked.csv"), Path.of("tasks/a/key.csv"));
    }

    private Project.Ran check(String workspace, String rubric) {
        project.write("study.yaml", """
                dataset: quiz.csv
                input: "{{q}}"
                arms: {a: {command: [cat], workspace: "%s", keep: changes}}
                """.formatted(workspace) + rubric.replace('¶', '\n'));
        return project.study("check");
    }

    private void isRefusedOnlyInAWorkspace(String rubric, String file) {
        for (String workspace : new String[] {"tasks/a", "tasks/{{task}}"}) {
            assertThat(check(workspace, rubric).exits(64).err())
                    .containsOnlyOnce("lies in an arm's workspace")
                    .contains("\"" + file + "\" lies");
        }
        check("tasks/clean", rubric).exits(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: tasks/a/key.csv¶criteria: [{id: c, assertion: {equals: "{{a}}"}}] | tasks/a/key.csv
            key: linked.csv¶criteria: [{id: c, assertion: {equals: "{{a}}"}}]      | linked.csv
            rubric: tasks/a/rubric.yaml                                            | tasks/a/rubric.yaml
            criteria: [{id: c, assertion: {command: [cat, tasks/a/key.csv]}}]      | tasks/a/key.csv
            criteria: [{id: c, assertion: {not: {command: [python3, grade.py]}}}]  | tasks/a/marks.py
            """)
    void aKeyARubricOrAGradersFileIsRefused(String rubric, String file) {
        isRefusedOnlyInAWorkspace(rubric, file);
    }

    @ParameterizedTest
    @ExtendWith(NeedsSandbox.class)
    @CsvSource(delimiter = '|', textBlock = """
            {evaluate: a.yaml}                                                               | tasks/a/SPEC.md
            {evaluate: "{{task}}.yaml"}                                                      | tasks/a/SPEC.md
            {tests: {files: tasks/a, command: [sh], junit: r.xml}}                           | tasks/a
            {tests: {command: [sh], junit: r.xml, runtime: {readPaths: [tasks/a/marks.py]}}} | tasks/a/marks.py
            """)
    void whatTestsOrAManifestReadIsRefused(String assertion, String file) {
        isRefusedOnlyInAWorkspace("criteria: [{id: c, assertion: " + assertion + "}]", file);
    }

    @Test
    void aWorkspaceWhoseNameOnlyBeginsLikeTheKeysFolderIsTaken() {
        project.write("tasks/a2/key.csv", "id,a\n1,A0\n");

        check("tasks/a", "key: tasks/a2/key.csv¶criteria: [{id: c, assertion: {equals: \"{{a}}\"}}]")
                .exits(0);
    }
}
