package dev.study.cli.arms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Slow
class BuiltInToolsTest {
    /** Runs one trial of a script that makes these calls, and gives what each was answered. */
    static List<String> answers(Project project, String place, List<Map<String, String>> calls) {
        List<Object> script = new ArrayList<>();
        calls.forEach(call -> script.add(Map.of(
                "toolCalls",
                List.of(Map.of("name", call.containsKey("command") ? "bash" : "edit", "arguments", call)))));
        script.add("A0");
        project.quiz(
                1,
                "bounds: {trial: {calls: 100}, goal: {calls: 100}}\narms: {one: {%s, tools: [{name: bash, timeout: 2s}, edit], script: %s}}"
                        .formatted(place, Json.string(script)));
        assertThat(project.run("--out", "out").exits(0).counts("one")).containsExactly(1, 0, 0);
        try (Result result = project.open("out")) {
            return result.trial(new TrialId(1, 1, 1)).evidence().stream()
                    .filter(row -> row.event().equals("tool"))
                    .map(row -> row.value().has("value")
                            ? row.value().path("value").asString()
                            : "Error: " + row.value().path("error").asString())
                    .toList();
        }
    }

    static Map<String, String> bash(String command) {
        return Map.of("command", command);
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void aCommandThatFloodsForEverIsCutAndKilledAlone(@TempDir Path folder) {
        List<String> answers = answers(
                new Project(folder),
                "sandbox: true",
                List.of(
                        bash("sleep 100 & echo $! > lasting"),
                        bash("echo $BASHPID > endless; yes"),
                        bash(
                                "kill -0 $(cat lasting) && echo lasts; sleep 0.1; grep -s '^State:.[RS]' /proc/$(cat endless)/status; cat "
                                        + folder + "/quiz.csv"),
                        bash("echo 'unclosed"),
                        bash("kill -9 $$"),
                        bash("printf '#é'")));

        assertThat(answers.get(1))
                .startsWith("Error: the command was killed after 2000 ms\ny\n")
                .contains("bytes left out]")
                .hasSizeLessThan(17_000);
        assertThat(answers.get(2)).startsWith("Error: the command exited with status 1\nlasts\ncat: ");
        assertThat(answers.get(3)).contains("status 2");
        assertThat(answers.get(5)).isEqualTo("#é");
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void editChangesOnlyWhatItCanPlace(@TempDir Path folder) {
        List<String> answers = answers(
                new Project(folder),
                "sandbox: true",
                List.of(
                        Map.of("path", "a b/c", "new", "x *'é\nx\n\n"),
                        Map.of("path", "a b/c", "old", "x", "new", "y"),
                        Map.of("path", "a b/c", "old", "?", "new", "y"),
                        Map.of("path", "a b/c", "old", "*'", "new", "& $(id) \\1"),
                        bash("cat 'a b/c'; echo end")));

        assertThat(answers.get(1)).startsWith("Error: old occurs more than once");
        assertThat(answers.get(2)).isEqualTo("Error: old is not in the file");
        assertThat(answers.get(4)).isEqualTo("x & $(id) \\1é\nx\n\nend");
    }

    @Test
    void theyAreRefusedOnTheHost(@TempDir Path folder) {
        var project = new Project(folder);
        project.quiz(1, "arms: {one: {tools: [bash], script: [A0]}}");

        assertThat(project.study("check").exits(64).err()).contains("give the arm a container, or sandbox: true");
    }
}
