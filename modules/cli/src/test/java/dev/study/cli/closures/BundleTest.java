package dev.study.cli.closures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.Control;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class BundleTest {
    private static final String STUDY = """
            {"name": "memory", "driver": "desk", "arms": ["plain", "notes"], "scenarios": ["shift"],
             "order": [["plain", "notes"], ["notes", "plain"]], "retries": 0, "rubric": "rubric.json"}""";
    private static final String SCENARIO = "{\"id\": \"shift\", \"goals\": [{\"id\": \"read\", \"input\": \"hello\"}]}";
    private static final String CRITERIA = "[{\"id\": \"echo\", \"assertion\": {\"equals\": \"hello\"}}]";

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        project.write("studies/memory/study.json", STUDY);
        project.write("studies/memory/rubric.json", "{\"criteria\": " + CRITERIA + "}");
        project.write("studies/desk/scenarios/shift.json", SCENARIO);
        project.write(
                "studies/desk/profiles/local.json", "{\"name\": \"local\", \"bounds\": {\"series\": {\"calls\": 5}}}");
        project.write("studies/desk/adapter.json", "{\"command\": [\"sh\", \"agent.sh\"]}");
        project.write("studies/desk/agent.sh", "cat");
    }

    @Test
    void bothLayoutsBecomeTheSamePlan() {
        project.write("agent.sh", "cat");
        project.write("study.yaml", """
                scenarios: [%s]
                arms: {plain: {command: [sh, agent.sh]}, notes: {command: [sh, agent.sh]}}
                order: [[plain, notes], [notes, plain]]
                bounds: {series: {calls: 5}}
                criteria: %s
                """.formatted(SCENARIO, CRITERIA));

        assertThat(project.study("check", "memory").exits(0).json().path("fingerprint"))
                .isEqualTo(project.study("check", "study.yaml").exits(0).json().path("fingerprint"));
        assertThat(project.study("run", "memory", "--format", "json").exits(0).counts("notes"))
                .containsExactly(2, 0, 0);
    }

    @Test
    void anInterruptedBundleResumes() {
        project.study(Control::drain, "execute", "memory", "--out", "out").exits(130);

        project.study("resume", "out").exits(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "name": "memory"   | "name": "other"          | differs from the name of its folder
            "driver": "desk"   | "driver": "../desk"      | cannot be a file's name
            ["shift"]          | ["nul"]                  | cannot be a file's name
            ["shift"]          | ["night"]                | studies/desk/scenarios/night.json does not exist
            ["shift"]          | ["shift", "shift"]       | duplicate
            "rubric.json"      | "../desk/adapter.json"   | cannot be a file's name
            "retries": 0       | "dataset": "x.csv"       | unknown key "dataset"
            """)
    void aMistakeInTheStudyIsRefused(String sound, String mistaken, String expected) {
        project.write("studies/memory/study.json", STUDY.replace(sound, mistaken));

        assertThat(project.study("check", "memory").exits(64).err()).contains(expected);
    }

    @Test
    void aSharedFileIsRefusedWithItsOwnName() {
        project.write("studies/desk/scenarios/shift.json", SCENARIO.replace("shift", "day"));
        project.write("studies/desk/profiles/ci.json", "{\"name\": \"ci\",\n \"provider\": {\"judge\": \"big\"}}");

        assertThat(project.study("check", "memory", "--profile", "ci").exits(64).err())
                .contains("scenarios/shift.json:1", "differs", "profiles/ci.json:2", "digest.judge");
        assertThat(project.study("check", "memory", "--profile", "none")
                        .exits(64)
                        .err())
                .contains("profiles/none.json does not exist");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "studies/memory",
                "studies/memory/study.json",
                "studies/memory/rubric.json",
                "studies/desk/scenarios"
            })
    void aDeclarationReachedThroughALinkIsRefused(String path) throws IOException {
        Path moved = Files.move(project.folder.resolve(path), project.folder.resolve("elsewhere"));
        Files.createSymbolicLink(project.folder.resolve(path), moved);

        assertThat(project.study("check", "memory").exits(64).err()).contains(path + " is a symbolic link");
    }

    @Test
    void aScenarioAtTheNestingLimitResumesThoughItIsStoredDeeper() {
        project.write(
                "studies/desk/scenarios/shift.json", SCENARIO.replace("\"hello\"", "[".repeat(197) + "]".repeat(197)));
        project.study(Control::drain, "execute", "memory", "--out", "out").exits(130);

        project.study("resume", "out").exits(0);
    }
}
