package dev.study.cli.closures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.result.Result;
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
import tools.jackson.databind.JsonNode;

@Slow
class RootsTest {
    private static final String ARM = "arms: {a: {command: [sh, agent.sh]}}\n";

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        project.write("agent.sh", "tr Q A");
        Stream.of("lib/a", "runtime/a", "v1/a", "v2/a", "notes.txt", "start/a")
                .forEach(name -> project.write(name, name));
    }

    private JsonNode check(String... flags) {
        return project.study(Stream.concat(Stream.of("check"), Stream.of(flags)).toArray(String[]::new))
                .exits(0)
                .json();
    }

    @ParameterizedTest
    @CsvSource({
        "lib/a, agent",
        "runtime/a, agent",
        "agent.sh, agent",
        "v1/a, subject",
        "notes.txt, fixtures",
        "start/a, fixtures"
    })
    void anEditShowsInItsOwnPartOfTheIdentity(String file, String part) {
        project.quiz(1, """
                roots: [lib]
                assets: [notes.txt]
                agent: runtime
                arms: {a: {command: [sh, agent.sh, v1/a], subject: [v1], workspace: start}}""");
        JsonNode before = check().path("identity");
        project.write(file, "edited");
        JsonNode after = check().path("identity");

        assertThat(after.propertyNames())
                .containsExactly("agent", "subject", "provider", "instrument", "fixtures", "profile");
        assertThat(after.propertyNames().stream()
                        .filter(name -> !after.get(name).equals(before.get(name))))
                .containsExactly(part);
    }

    @Test
    void checkListsWhatItSkipsAndNamesWhatIsMissing() {
        project.write("lib/.env", "A=b");
        project.write("start/.npmrc", "token");
        project.quiz(1, """
                profiles: {local: {roots: [lib]}, ci: {roots: [gone]}}
                arms: {a: {command: [cat], workspace: start}}""");

        assertThat(check().path("skipped").findValuesAsString("path")).containsExactly("lib/.env", "start/.npmrc");
        assertThat(project.study("check", "--profile", "ci").exits(64).err()).contains("study.yaml:4", "\"gone\"");
    }

    @Test
    void onlyTheArmWhoseSubjectChangedRunsAgain() {
        project.quiz(1, "arms: {a: {command: [cat], subject: v1}, b: {command: [cat], subject: v2}}");
        project.run("--out", "first").exits(0);
        project.write("v2/a", "edited");
        project.run("--out", "second", "--reuse", "first").exits(0);

        try (Result second = project.open("second")) {
            assertThat(second.trials())
                    .map(trial -> second.trial(trial).attempt().reused() != null)
                    .containsExactly(true, false);
        }
    }

    @Test
    void aRootMayHoldTheStudyAndItsResults() {
        project.quiz(2, ARM + "roots: [.]\npurpose: capacity");
        project.run("--out", "runs/capacity").exits(0);
        project.quiz(2, ARM + "roots: [.]\npurpose: quality\nqualification: runs/capacity");
        project.study("freeze", "--to", "frozen").exits(0);

        assertThat(project.run().exits(0).counts("a")).containsExactly(2, 0, 0);
        project.study("execute", "--closure", "frozen").exits(0);
    }

    @ParameterizedTest
    @CsvSource({"echo edited > a, lib/a", "echo added > b, lib/b", "rm a, lib/a"})
    void aChangeInMidRunIsNamedAndItsTrialRunsAgainOnceItIsUndone(String change, String name) throws IOException {
        project.write("agent.sh", """
                cd "$(dirname "$0")"
                if [ $STUDY_TRIAL = r1-s2-a1 ] && mkdir once; then cd lib; %s; echo mixed; else tr Q A; fi
                """.formatted(change));
        project.quiz(3, ARM + "roots: [lib]\nconcurrency: 1");

        assertThat(project.run("--out", "out").exits(1).err()).contains("study:CUSTODY", name);
        assertThat(project.folder.resolve("out/seal.json")).doesNotExist();
        assertThat(project.study("resume", "out").exits(64).err()).contains("agent");

        project.write("lib/a", "lib/a");
        Files.deleteIfExists(project.folder.resolve("lib/b"));
        project.study("resume", "out").exits(0);
        project.study("grade", "out").exits(0);
        assertThat(project.study("report", "out").counts("a")).containsExactly(3, 0, 0);
    }

    @Test
    void aScriptThatWasEditedAndRestoredWithinOneTrialIsNamedAndThatTrialRunsAgain() {
        project.write("prefix.txt", "A");
        project.write("agent.sh", """
                if [ $STUDY_TRIAL = r1-s2-a1 ] && mkdir "$1.once"; then
                  printf B > "$1"; tr Q "$(cat "$1")"; printf A > "$1"
                else tr Q "$(cat "$1")"; fi
                """);
        project.quiz(3, "arms: {a: {command: [sh, agent.sh, prefix.txt]}}\nconcurrency: 1");

        assertThat(project.run("--out", "out").exits(1).err()).contains("study:CUSTODY", "prefix.txt");

        project.study("resume", "out").exits(0);
        project.study("grade", "out").exits(0);
        assertThat(project.study("report", "out").counts("a")).containsExactly(3, 0, 0);
    }

    @Test
    void aQualificationMayBeNamedByItsIdAlsoWhenFrozen() {
        project.quiz(1, ARM + "purpose: capacity");
        String id = project.study("execute").exits(0).json().path("result").asString();
        project.quiz(1, ARM + "purpose: quality\nqualification: " + id);

        project.study("execute").exits(0);
        project.study("freeze", "--to", "frozen").exits(0);
        project.study("execute", "--closure", "frozen").exits(0);
    }

    @Test
    void aCapacityStudyQualifiesTheQualityStudyBesideIt() throws IOException {
        project.quiz(1, ARM + "roots: [.]");
        String study = Files.readString(project.folder.resolve("study.yaml")).replaceFirst("criteria:.*\n", "");
        project.write("ends.yaml", "criteria: [{id: ends, assertion: {contains: A}}]");
        project.write("capacity.yaml", study + "purpose: capacity\nrubric: ends.yaml");
        project.write("settings.yaml", "arms: 2");
        project.write("broken.json", "{");
        project.study("execute", "capacity.yaml", "--out", "capacity").exits(0);
        project.write("right.yaml", "criteria: [{id: right, assertion: {equals: '{{a}}'}}]");
        project.write("quality.yaml", study + "purpose: quality\nqualification: capacity\nrubric: right.yaml");

        project.study("execute", "quality.yaml").exits(0);
        project.study("freeze", "quality.yaml", "--to", "frozen").exits(0);

        project.write("settings.yaml", "arms: 3");
        assertThat(project.study("execute", "quality.yaml").exits(64).err()).contains("differs in agent");
    }
}
