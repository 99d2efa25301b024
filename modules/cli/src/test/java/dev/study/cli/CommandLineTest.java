package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Progress;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CommandLineTest {
    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
    }

    @Test
    void whatInitWritesRunsAsItIsAndIsNeverOverwritten() {
        project.study("init", "first").exits(0);

        assertThat(project.study("run", "first").exits(0).out()).contains("before", "after", "study-results");
        assertThat(project.study("init", "first").exits(64).err()).contains("already exists");
    }

    @Test
    void eachStepSuggestsTheNext() {
        project.study("init").exits(0);
        List<String> verbs = new ArrayList<>();

        for (String[] argv = {"check"}; verbs.size() < 5; ) {
            verbs.add(argv[0]);
            argv = project.study(argv)
                    .exits(0)
                    .json()
                    .path("next")
                    .valueStream()
                    .skip(1)
                    .map(JsonNode::asString)
                    .toArray(String[]::new);
        }

        assertThat(verbs).containsExactly("check", "execute", "grade", "report", "verify");
    }

    @Test
    void aResultIsFoundByItsIdOrAUniquePrefix() {
        project.study("init").exits(0);
        String id = project.study("execute").exits(0).json().path("result").asString();
        project.study("verify", id.substring(0, 4)).exits(0);

        project.study("execute").exits(0);
        project.study("verify", id).exits(0);
        assertThat(project.study("verify", id.substring(0, 2)).exits(64).err()).contains("could be any", id);
        assertThat(project.study("list").exits(0).out().lines()).hasSize(2).allMatch(line -> line.contains("sealed"));
        assertThat(project.study("verify", "nothing").exits(64).err()).contains("there is no result");
    }

    @Test
    void aListNamesEachFolderThatIsNotCalledByItsId() {
        project.study("init").exits(0);
        project.study("execute", "--out", "first").exits(0);

        assertThat(project.study("list", ".").exits(0).out()).containsPattern(", in .*first");
    }

    @Test
    void helpWorksAnywhereAndBadArgumentsExit64() {
        assertThat(project.study("--help").exits(0).out())
                .containsSubsequence("Run a study:", "  run ", "Prove and share:", "  verify ");
        assertThat(project.study("run", "missing.yaml", "--nonsense", "--help")
                        .exits(0)
                        .out())
                .contains("--reuse");
        assertThat(project.study("rnu").exits(64).err()).contains("study:CONFIG", "did you mean \"run\"?");
        assertThat(project.study("run", "--limit", "many").exits(64).err()).contains("study:CONFIG", "--limit");
        assertThat(project.study("run").exits(64).err()).contains("study init");
    }

    @Test
    void anOutputCannotDriveTheTerminal() {
        project.write("rows.jsonl", "{\"out\": \"\\u001b[2J\\u009b1m\\u202e hello\"}\n");
        project.write(
                "study.yaml",
                "dataset: rows.jsonl\ninput: x\narms: {\"a\\e[1m\": {recorded: \"{{out}}\"}}\ncriteria: [{id: c, assertion: {equals: y}}]");

        String printed =
                project.study("run", "--out", "study-results/out").exits(0).out()
                        + project.study("show", "out", "r1-s1-a1").exits(0).out()
                        + project.study("show", "out", "r1-s1-a1", "--format", "json")
                                .exits(0)
                                .out()
                        + project.study("list").exits(0).out();

        assertThat(printed).contains("hello").doesNotContain("\u001b", "\u009b", "\u202e");
    }

    @Test
    void progressGivesFailuresSpendAndTimeLeft() {
        var progress = new Progress(250, 0, 1_000, 3, 250, 15_000, new BigDecimal("0.12345"), 10_000, 60, List.of());
        var paused = new Progress(1, 0, 2, 0, 0, 0, BigDecimal.ZERO, 10_000, 0, List.of("lab/a"));

        assertThat(ProgressLine.text(paused)).isEqualTo("1/2 trials, 0 failed, paused: waiting for lab/a");

        assertThat(ProgressLine.text(progress))
                .isEqualTo("250/1,000 trials, 3 failed, 60 in flight, 15,000 tokens, $0.1235, about 31 s left");
    }
}
