package dev.study.drivers.internal.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.StudyException;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest extends CommandCase {
    @Test
    void copyKeepsModesAndInnerLinksAndLeavesOutHistoryAndOuterLinks() throws IOException {
        Path original = write("start/é.txt", "old");
        write("start/run", "#!/bin/sh\necho new >absolute; find . | LC_ALL=C sort; cat relative")
                .toFile()
                .setExecutable(true);
        write("start/.git/HEAD", "");
        write("start/sub/.git", "");
        Files.createSymbolicLink(folder.resolve("start/relative"), Path.of("é.txt"));
        Files.createSymbolicLink(folder.resolve("start/absolute"), original);
        Files.createSymbolicLink(folder.resolve("start/out"), write("answers", ""));

        assertThat(run(arm("command: [./run], workspace: start")).lines())
                .containsExactly(".", "./absolute", "./relative", "./run", "./sub", "./é.txt", "new");
        assertThat(original).hasContent("old");
    }

    @Test
    void eachRowHasItsOwnWorkspaceAndAllAreCaptured() throws IOException {
        write("tasks/a/task", "A");
        write("tasks/b/task", "B");
        String members = "command: [cat, task], workspace: 'tasks/{{id}}'";
        trial = new FakeTrial("{\"id\": \"b\"}");

        Driver driver = arm(members, "{\"id\": \"a\"}", "{\"id\": \"b\"}");

        assertThat(run(driver)).isEqualTo("B");
        assertThat(driver.captured()).containsOnlyKeys("tasks/a/", "tasks/b/");
        assertThat(driver.captured().get("tasks/a/"))
                .isNotEqualTo(driver.captured().get("tasks/b/"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../private", "", ".", "link", "a/../.."})
    void rowCannotLeadOutOfTheDeclaredFolder(String id) throws IOException {
        write("tasks/a/task", "");
        Files.createSymbolicLink(
                folder.resolve("tasks/link"), write("private/key", "").getParent());

        assertThatThrownBy(() -> arm("command: [ls], workspace: 'tasks/{{id}}'", Json.string(Map.of("id", id))))
                .hasMessageContaining("is not inside \"tasks/\"");
    }

    @Test
    void rowCannotNameAnAbsolutePath(@TempDir Path elsewhere) {
        assertThatThrownBy(() ->
                        arm("command: [ls], workspace: '{{id}}'", Json.string(Map.of("id", elsewhere.toString()))))
                .hasMessageContaining("is not inside the study's folder");
    }

    @Test
    void editedWorkspaceEndsTheSeries() throws IOException {
        write("start/a", "1");
        Driver driver = arm("command: [ls], workspace: start");
        write("start/b", "2");

        assertThat(failing(driver)).hasMessageContaining("\"start/b\" changed");
        assertThat(trial.seriesEnded).isTrue();
        assertThatThrownBy(driver::finish).isInstanceOf(StudyException.class);
    }

    @Test
    void freshRepositoryHasTheSameOneCommitInEveryTrial() throws IOException {
        write("start/a", "1");
        Driver driver =
                arm(shell("git log --format=%H; git status --short; git ls-files") + ", workspace: start, git: fresh");

        assertThat(run(driver)).matches("[0-9a-f]{40}\na\n").isEqualTo(run(driver));
    }

    @Test
    void failedSetupIsInfrastructure() {
        assertThat(failing(arm("command: [cat], setup: [sh, -c, 'echo no disk >&2; exit 1']"))
                        .failure())
                .isEqualTo(Failure.of(Cause.INFRASTRUCTURE, "setup exited with status 1: no disk"));
    }

    @Test
    void changesCountFromAfterSetupAndSurviveACrash() throws IOException {
        for (String name : List.of("same", "edited", "deleted")) {
            write("start/" + name, "1\n");
        }

        failing(arm(shell(
                        "touch same $HOME/x $TMPDIR/y; echo 2 >edited; rm deleted; mkdir d; echo 3 >d/new; git commit -qam x; exit 1")
                + ", workspace: start, git: fresh, setup: [sh, -c, 'echo made; touch by-setup'], keep: changes"));

        assertThat(trial.kept).containsExactly("added d/new=3", "edited edited=2", "deleted deleted");
    }

    @Test
    void globsKeepFilesButNoPipeAndNothingOutside() throws IOException {
        Path outside = write("private/key.py", "secret");

        run(arm(shell(
                        "mkdir -p s/t out; for f in a.py s/t/b.py c.txt s/d.txt out/e; do echo 1 >$f; done; mkfifo pipe.py; ln -s pipe.py to-pipe.py;"
                                + "ln -s c.txt in.py; ln -s " + outside + " out.py; ln -s " + outside.getParent()
                                + " far; chmod 0 a.py s")
                + ", keep: ['**/*.py', './*.txt', out]"));

        assertThat(trial.kept).containsExactly("a.py=1", "c.txt=1", "in.py=1", "out/e=1", "s/t/b.py=1");
    }

    @Test
    void folderReplacedByALinkKeepsNothing() throws IOException {
        Path outside = write("private/key", "secret").getParent();

        run(arm(shell("w=$PWD; cd ..; rmdir $w; ln -s " + outside + " $w") + ", keep: ['**']"));

        assertThat(trial.kept).isEmpty();
        assertThat(outside.resolve("key")).exists();
    }
}
