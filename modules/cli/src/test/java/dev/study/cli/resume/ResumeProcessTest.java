package dev.study.cli.resume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can meet: signals, a kill, and a limit on its files. */
@EnabledOnOs(OS.LINUX)
@Timeout(120)
@Slow
class ResumeProcessTest {
    private final Project project;
    private final List<Process> started = new ArrayList<>();

    ResumeProcessTest(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stop() {
        started.forEach(Process::destroyForcibly);
    }

    private Process execute(String... wrapper) throws IOException {
        ProcessBuilder builder = project.process("execute", "study.yaml", "--out", "cut");
        builder.command().addAll(0, List.of(wrapper));
        Process process =
                builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        started.add(process);
        return process;
    }

    /** Three trials in turn. That of Q1 leaves its pid in Q1.pid, and waits until there is a file Q1.go; Q2 likewise. */
    private void waitingStudy() {
        project.write("agent.sh", """
                q=$(cat)
                echo $$ > "%1$s/$q.new" && mv "%1$s/$q.new" "%1$s/$q.pid"
                until [ -e "%1$s/$q.go" ]; do sleep 0.05; done
                echo "$q" | tr Q A
                """.formatted(project.folder));
        project.quiz(3, "arms: {a: {command: [sh, agent.sh]}}\nconcurrency: 1");
        project.write("Q0.go", "");
    }

    private long waiting(String question) throws IOException, InterruptedException {
        Path pid = project.folder.resolve(question + ".pid");
        while (!Files.exists(pid)) {
            assertThat(started.get(0).isAlive()).isTrue();
            Thread.sleep(20);
        }
        return Long.parseLong(Files.readString(pid).strip());
    }

    /** A killed process that nobody has collected still has a pid, and no command. */
    private static void awaitEnd(long pid) throws InterruptedException {
        while (ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent()) {
            Thread.sleep(20);
        }
    }

    private Process inItsOwnGroup() throws IOException {
        // A build that runs in the background hands down an ignored SIGINT.
        return execute("setsid", "env", "--default-signal=INT");
    }

    private static void controlC(Process leader) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("bash", "-c", "kill -INT -- -" + leader.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    private static BufferedReader afterFirstControlC(Process study) throws IOException, InterruptedException {
        controlC(study);
        BufferedReader err = study.errorReader(UTF_8);
        assertThat(err.lines().anyMatch(line -> line.contains("Press Ctrl-C again")))
                .isTrue();
        return err;
    }

    private void resumesToTheEnd() {
        project.write("Q1.go", "");
        project.write("Q2.go", "");
        project.study("resume", "cut").exits(0);
        assertThat(Crash.report(project, "cut").counts("a")).containsExactly(3, 0, 0);
    }

    @Test
    void oneControlCReachesNoProgramAndLetsItsTrialEnd() throws Exception {
        waitingStudy();
        Process study = inItsOwnGroup();
        waiting("Q1");

        BufferedReader err = afterFirstControlC(study);
        project.write("Q1.go", "");

        assertThat(err.lines()).anyMatch(line -> line.contains("Interrupted after 2 of 3 trials"));
        assertThat(study.waitFor()).isEqualTo(130);
        resumesToTheEnd();
    }

    @Test
    void aSecondControlCEndsTheProgram() throws Exception {
        waitingStudy();
        Process study = inItsOwnGroup();
        long program = waiting("Q1");

        BufferedReader err = afterFirstControlC(study);
        controlC(study);

        assertThat(err.lines()).anyMatch(line -> line.contains("Interrupted after 1 of 3 trials"));
        assertThat(study.waitFor()).isEqualTo(130);
        awaitEnd(program);
        resumesToTheEnd();
    }

    @Test
    void aKillLeavesNoProgramAndNoLock() throws Exception {
        waitingStudy();
        Process study = execute();
        long program = waiting("Q1");
        assertThat(project.study("resume", "cut").exits(1).err()).contains("is locked");

        study.destroyForcibly().waitFor();

        awaitEnd(program);
        resumesToTheEnd();
    }

    @Test
    void aFullDiskEndsTheRunUnsealedAndSaysHowToFinishIt() throws Exception {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(30, server.arm() + "concurrency: 4");
            Process study = execute("bash", "-c", "ulimit -f 16; exec \"$@\"", "bash");

            assertThat(new String(study.getErrorStream().readAllBytes(), UTF_8))
                    .contains("study:CUSTODY cannot write to cut: File too large", "study resume cut")
                    .doesNotContain("Exception");
            assertThat(study.waitFor()).isEqualTo(1);
            assertThat(project.folder.resolve("cut/seal.json")).doesNotExist();

            project.study("resume", "cut").exits(0);
            assertThat(Crash.report(project, "cut").counts("a")).containsExactly(30, 0, 0);
            assertThat(server.requests).hasSizeBetween(30, 34);
        }
    }
}
