package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.process.internal.LaunchSpec;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class SandboxResourceLimitsTest extends SandboxCase {
    private static final long MIB = 1 << 20;

    private static Optional<SandboxResource> capPassed(SandboxResourceLimits caps, LaunchSpec launch)
            throws IOException {
        return run(Sandbox.create().with(caps), launch).cap();
    }

    @Test
    void stopsAProgramThatForksWithoutEnd() throws IOException {
        String script = """
                import os, time
                while True:
                    try:
                        if os.fork() == 0: time.sleep(60)
                    except OSError:
                        print(sum(name.isdigit() for name in os.listdir("/proc")), flush=True); time.sleep(60)
                """;
        SandboxRunResult outcome =
                run(Sandbox.create().with(SandboxResourceLimits.DEFAULT.withProcesses(8)), python(script));

        assertThat(outcome.cap()).contains(SandboxResource.PROCESSES);
        assertThat(outcome.finished().text().orElseThrow().lines()).allMatch(count -> Integer.parseInt(count) <= 24);
    }

    @Test
    void countsMemoryAcrossProcessesAndInSharedMappings() throws IOException {
        SandboxResourceLimits caps = SandboxResourceLimits.DEFAULT.withMemory(48 * MIB);

        assertThat(capPassed(
                        caps, python("import os, time; os.fork(); os.fork(); x = b'x' * (20 << 20); time.sleep(60)")))
                .contains(SandboxResource.MEMORY);
        assertThat(
                        capPassed(
                                caps,
                                python(
                                        "import mmap, time; m = mmap.mmap(-1, 64 << 20)\nfor _ in range(64): m.write(b'x' * (1 << 20))\ntime.sleep(60)")))
                .contains(SandboxResource.MEMORY);
        assertThat(capPassed(
                        caps, python("import os, time; x = b'x' * (20 << 20); os.fork(); os.fork(); time.sleep(0.3)")))
                .isEmpty();
    }

    @Test
    void stopsAProgramThatFillsTheDisk() throws IOException {
        SandboxResourceLimits caps =
                SandboxResourceLimits.DEFAULT.withFileSize(MIB).withDisk(4 * MIB);
        String six = "for n in 1 2 3 4 5 6; do head -c 1000000 /dev/zero >$n; done";

        assertThat(capPassed(caps, shell("head -c 2000000 /dev/zero >big; exit 0")))
                .contains(SandboxResource.FILE_SIZE);
        assertThat(capPassed(caps, shell(six))).contains(SandboxResource.DISK);
        assertThat(capPassed(caps, shell(six + "; sleep 60"))).contains(SandboxResource.DISK);
        assertThat(
                        capPassed(
                                caps,
                                python(
                                        "import tempfile, time\nfiles = [tempfile.TemporaryFile(buffering=0) for _ in range(6)]\nfor f in files: f.write(bytes(10**6))\ntime.sleep(60)")))
                .contains(SandboxResource.DISK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "yes >&2"})
    void stopsAProgramThatFillsItsOutput(String script) throws IOException {
        SandboxRunResult outcome =
                run(Sandbox.create().with(SandboxResourceLimits.DEFAULT.withOutput(1000)), shell(script));

        assertThat(outcome.cap()).contains(SandboxResource.OUTPUT);
        assertThat(outcome.finished().stdout().length + outcome.stderr().length).isEqualTo(1000);
        assertThat(outcome.describe()).isEqualTo("printed more than 1,000 bytes");
    }

    @Test
    void stopsAProgramThatNeverExits() throws IOException {
        String mark = "600." + System.nanoTime();
        SandboxRunResult outcome =
                Sandbox.create().run(shell("trap '' TERM; sleep " + mark), new byte[0], Duration.ofSeconds(2));

        assertThat(outcome.cap()).contains(SandboxResource.TIME);
        assertThat(running(mark)).isEmpty();
    }

    @Test
    void leavesNoDaemonBehind() throws IOException {
        String mark = "600." + System.nanoTime();

        assertThat(run(Sandbox.create(), shell("(env -i setsid sleep " + mark + " >/dev/null 2>&1 &); sleep 0.1"))
                        .succeeded())
                .isTrue();
        assertThat(running(mark)).isEmpty();
    }

    @Test
    void aLongLivedProgramOutlivesTheThreadThatStartedItAndEndsWhenAsked() throws Exception {
        var starting = new FutureTask<>(
                () -> Sandbox.create().start(shell("trap 'exit 7' TERM; echo up; while :; do sleep 0.05; done")));
        var thread = new Thread(starting);
        thread.start();
        thread.join();

        try (SandboxedService confined = starting.get()) {
            while (confined.stdout().isEmpty()) {
                assertThat(confined.await(Duration.ofMillis(10))).isEmpty();
            }
            assertThat(confined.await(Duration.ofMillis(200))).isEmpty();
            confined.terminate(AMPLE);
            assertThat(confined.await(Duration.ZERO)).hasValue(7);
        }
    }

    @Test
    void aLongLivedProgramIsCappedToo() throws IOException {
        try (SandboxedService confined = Sandbox.create()
                .with(SandboxResourceLimits.DEFAULT.withOutput(1000))
                .start(shell("yes"))) {
            assertThat(confined.await(AMPLE)).isPresent();
            assertThat(confined.cap()).contains(SandboxResource.OUTPUT);
        }
    }

    @Test
    void allOfItDiesWithTheCommandThatStartedIt() throws Exception {
        String mark = "600." + System.nanoTime();
        try (UnixSocketFile socket = UnixSocketFile.create();
                SandboxSupervisor supervisor =
                        Sandbox.create().reach(8080, socket).confine(shell("echo up; exec sleep " + mark))) {
            Process command = new ProcessBuilder(supervisor.launch().argv()).start();
            assertThat(command.getInputStream().readNBytes(3)).asString(UTF_8).isEqualTo("up\n");
            command.toHandle().destroyForcibly();

            for (int tries = 0; tries < 500 && !running(mark).isEmpty(); tries++) {
                Thread.sleep(20);
            }
            assertThat(running(mark)).isEmpty();
        }
    }
}
