package dev.study.process.internal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.process.internal.LaunchSpec;
import dev.study.testkit.NeedsSandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(NeedsSandbox.class)
abstract class SandboxCase {
    static final Duration AMPLE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    static LaunchSpec shell(String script) {
        return new LaunchSpec(List.of("sh", "-c", script), Path.of("/tmp"), Map.of());
    }

    static LaunchSpec python(String script) {
        return new LaunchSpec(List.of("python3", "-c", script), Path.of("/tmp"), Map.of());
    }

    static SandboxRunResult run(Sandbox sandbox, LaunchSpec launch) throws IOException {
        return sandbox.run(launch, new byte[0], AMPLE);
    }

    static String printed(Sandbox sandbox, LaunchSpec launch) throws IOException {
        SandboxRunResult outcome = run(sandbox, launch);
        assertThat(outcome.exited()).as(outcome.describe()).isTrue();
        return outcome.finished().text().orElseThrow().strip();
    }

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    static void chmod(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    /** The processes that have this word among their arguments. */
    static List<ProcessHandle> running(String word) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(word))
                .toList();
    }
}
