package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.process.internal.ProcessResult.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProcessRunnerTest {
    private static final Duration LONG = Duration.ofMinutes(2);

    private ScratchFolder scratch;

    @BeforeEach
    void open() throws IOException {
        scratch = ScratchFolder.create();
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    private LaunchSpec launch(String... argv) {
        return new LaunchSpec(List.of(argv), scratch.work(), scratch.environment(System.getenv()));
    }

    private ProcessResult shell(String script) throws IOException {
        return new ProcessRunner(launch("sh", "-c", script)).complete("go\n".getBytes(UTF_8), 1 << 20, LONG);
    }

    @Test
    void largeInputAndBothOutputsFlowWithoutDeadlock() throws IOException {
        byte[] input = "x".repeat(3_000_000).getBytes(UTF_8);

        ProcessResult finished = new ProcessRunner(
                        launch("sh", "-c", "head -c 1000000 /dev/zero >&2; echo end >&2; cat"))
                .complete(input, input.length, LONG);

        assertThat(finished.succeeded()).isTrue();
        assertThat(finished.stdout()).isEqualTo(input);
        assertThat(finished.stderr())
                .startsWith("[983,620 earlier bytes left out]")
                .endsWith("end\n")
                .hasSizeLessThan(17_000);
    }

    @Test
    void aByteOrderMarkIsNoPartOfTheText() throws IOException {
        assertThat(shell("printf '\\357\\273\\277yes'").text()).contains("yes");
    }

    @Test
    void programNeedNotReadItsInput() throws IOException {
        assertThat(new ProcessRunner(launch("true"))
                        .complete(new byte[1 << 20], 0, LONG)
                        .succeeded())
                .isTrue();
    }

    @Test
    void environmentIsExactlyWhatWasGiven() throws IOException {
        var launch = new LaunchSpec(List.of("env"), scratch.work(), Map.of("a.b", "é 日本"));

        assertThat(new ProcessRunner(launch).complete(new byte[0], 100, LONG).text())
                .contains("a.b=é 日本\n");
    }

    @Test
    void wordsReachTheProgramUnread() throws IOException {
        ProcessResult finished =
                new ProcessRunner(launch("printf", "%s|", "$HOME; *", "", "é😀")).complete(new byte[0], 100, LONG);

        assertThat(finished.text()).contains("$HOME; *||é😀|");
    }

    @Test
    void endlessOutputIsCutOff() throws IOException {
        ProcessResult finished = new ProcessRunner(launch("yes")).complete(new byte[0], 10, LONG);

        assertThat(finished.ending()).isEqualTo(Ending.OVERSIZED);
        assertThat(finished.stdout()).hasSize(10);
        assertThat(finished.printed()).isGreaterThan(10);
    }

    @Test
    void deadlineEndsTheRun() throws IOException {
        assertThat(new ProcessRunner(launch("sleep", "600"))
                        .complete(new byte[0], 10, Duration.ofMillis(50))
                        .ending())
                .isEqualTo(Ending.TIMED_OUT);
    }

    @Test
    void cancelStopsTheWholeTree() throws Exception {
        var run = new ProcessRunner(launch(
                "sh",
                "-c",
                "trap '' TERM; env -i sleep 600 & a=$!; env -i setsid sleep 600 & echo $$ $a $! >p; mv p pids; wait"));
        CompletableFuture<List<Long>> pids = CompletableFuture.supplyAsync(() -> {
            List<Long> found = Pids.await(scratch.work().resolve("pids"));
            run.cancel();
            return found;
        });

        assertThat(run.complete(new byte[0], 10, ProcessRunner.NO_DEADLINE).ending())
                .isEqualTo(Ending.CANCELLED);
        assertThat(pids.get()).hasSize(3).noneMatch(Pids::running);
    }

    @Test
    void cancelBeforeTheStartRunsNothing() throws IOException {
        var run = new ProcessRunner(launch("touch", "ran"));
        run.cancel();

        assertThat(run.complete(new byte[0], 10, LONG).ending()).isEqualTo(Ending.CANCELLED);
        assertThat(scratch.work()).isEmptyDirectory();
    }

    @Test
    void orphanThatHoldsThePipesIsStoppedAndTheOutputStands() throws IOException {
        ProcessResult finished = shell("read go; (env -i sleep 600 & echo $!)");

        assertThat(finished.succeeded()).isTrue();
        assertThat(Pids.parse(finished.text().orElseThrow())).hasSize(1).noneMatch(Pids::running);
    }

    @Test
    void daemonInItsOwnSessionEndsWithTheScratchFolder() throws IOException {
        shell("setsid sh -c 'echo $$ >p; mv p pids; exec sleep 600' & until [ -e pids ]; do sleep 0.01; done");
        List<Long> pids = Pids.await(scratch.work().resolve("pids"));

        scratch.close();

        assertThat(pids).hasSize(1).noneMatch(Pids::running);
        assertThat(scratch.work()).doesNotExist();
    }

    @Test
    void endOfOneTreeLeavesAnotherRunning() throws IOException {
        try (ScratchFolder other = ScratchFolder.create();
                ChildProcess cat = ChildProcess.start(
                        new LaunchSpec(List.of("cat"), other.work(), other.environment(System.getenv())))) {
            shell("true");
            scratch.close();

            cat.stdin().write('x');
            cat.stdin().flush();
            assertThat(cat.stdout().read()).isEqualTo('x');
            assertThat(cat.await(Duration.ZERO)).isEmpty();
            cat.terminate();
            assertThat(cat.await(LONG)).hasValue(143);
        }
    }

    @Test
    void readerComesToTheEndWhenOnlyADescendantHoldsThePipe() throws IOException {
        try (ChildProcess child = ChildProcess.start(launch("sh", "-c", "sleep 600 & echo done; sleep 0.1"))) {
            assertThat(child.stdout()).hasContent("done");
        }
    }

    @Test
    void aLongComplaintWithNoSpaceKeepsNoHalfOfAKey() {
        String said = "key=sk-secret-end" + ",".repeat(990);

        assertThat(new ProcessResult(ProcessResult.Ending.EXITED, 1, new byte[0], 0, said).describe())
                .contains("... ,")
                .doesNotContain("end");
    }

    @Test
    void signalAndStderrAreDescribed() throws IOException {
        assertThat(shell("echo oops >&2; kill -9 $$").describe()).isEqualTo("exited with status 137 (SIGKILL): oops");
    }

    @Test
    void programThatCannotStartIsNotAnExit() throws IOException {
        Path script = Files.writeString(scratch.work().resolve("run"), "#!/bin/sh\r\necho hi\r\n");
        script.toFile().setExecutable(true);

        assertThatThrownBy(() -> new ProcessRunner(launch("./run")).complete(new byte[0], 10, LONG))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("CRLF");
        assertThatThrownBy(() -> new ProcessRunner(launch("./none")).complete(new byte[0], 10, LONG))
                .hasMessageContaining("not found");
        assertThat(shell("./none").exit()).isEqualTo(127);
    }
}
