package dev.study.process.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals a JVM that this test starts, in a process group of its own. */
@Slow
class CleanupWatchdogTest {
    /** Starts a tree with an orphan, a daemon and a child that keeps nothing but the session, and waits. */
    static final class Parent {
        public static void main(String[] arguments) throws IOException {
            ScratchFolder scratch = ScratchFolder.create();
            String script = """
                    (sleep 600 & echo $! >>p); (setsid sleep 600 & echo $! >>p); (env -i timeout 600 sleep 600 & echo $! >>p)
                    echo $$ >>p; pwd >"$0/work"; cp p "$0/p"; mv "$0/p" "$0/pids"; exec sleep 600""";
            var launch = new LaunchSpec(
                    List.of("sh", "-c", script, arguments[0]), scratch.work(), scratch.environment(System.getenv()));
            new ProcessRunner(launch).complete(new byte[0], 100, ProcessRunner.NO_DEADLINE);
        }
    }

    @TempDir
    Path folder;

    @Test
    void aChildThatWasStillBeingStartedIsKilledToo() throws Exception {
        Path root = Files.createDirectory(folder.resolve("root"));
        String script = Files.readString(
                Path.of(CleanupWatchdog.class.getResource("watchdog.sh").toURI()));
        // The child becomes its program during the watchdog's wait, however slow the machine is.
        String waiting = """
                sleep() {
                    touch "$root/go"
                    until grep -qsF "HOME=$root/" "/proc/$(cat "$root/pid")/environ"; do command sleep 0.01; done
                }
                """;
        String starting = "until [ -e \"$0/go\" ]; do sleep 0.01; done; HOME=$0/home exec sleep 600";
        Process watchdog = new ProcessBuilder("sh", "-c", waiting + script, "watchdog", root.toString()).start();
        Process late = new ProcessBuilder("sh", "-c", starting, root.toString()).start();
        Files.writeString(root.resolve("pid"), Long.toString(late.pid()));
        try {
            try (var lines = watchdog.outputWriter()) {
                lines.write("(\n");
            }

            watchdog.waitFor();

            assertThat(late.waitFor()).isEqualTo(137);
            assertThat(root).doesNotExist();
        } finally {
            late.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource({"KILL, ''", "KILL, -", "INT, -"})
    void nothingOutlivesAKilledJvm(String signal, String wholeGroup) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // Python undoes an ignored SIGINT, which a build that was started in the background hands down.
        String detach =
                "import os, signal, sys; signal.signal(2, signal.SIG_DFL); os.setsid(); os.execv(sys.argv[1], sys.argv[1:])";
        Process parent = new ProcessBuilder(
                        "python3",
                        "-c",
                        detach,
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        folder.toString())
                .redirectError(folder.resolve("stderr").toFile())
                .start();
        try {
            List<Long> pids = Pids.await(folder.resolve("pids"));
            Path work = Path.of(Files.readString(folder.resolve("work")).strip());
            assertThat(pids)
                    .hasSize(4)
                    .allMatch(Pids::running)
                    .noneMatch(pid -> ProcessTable.entry(pid).orElseThrow().session() == parent.pid());

            new ProcessBuilder("sh", "-c", "kill -s " + signal + " -- " + wholeGroup + parent.pid())
                    .start()
                    .waitFor();

            Path root = work.getParent().getParent();
            Pids.until(() -> pids.stream().noneMatch(Pids::running) && !Files.exists(root));
            assertThat(pids).noneMatch(Pids::running);
            assertThat(root).doesNotExist();
        } finally {
            parent.destroyForcibly();
        }
    }
}
