package dev.study.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program that stands in for Ollama, with the fault that the file {@code fault} in its folder names. A script may not
 * be a daemon, so it is a copy of Python with {@link #SCRIPT} as its argument.
 */
public final class FakeOllama {
    public static final String SCRIPT = "fake_ollama.py";

    /** The digest of its one model, {@code tiny}. */
    public static final String PIN = "a".repeat(64);

    /** The interpreter's own file, and the folder in which a copy of it finds its library. */
    private static @Nullable List<String> python;

    public final Path executable;
    private final TestFolder project;
    private final Process bystander;

    /** Installs it in the folder, and starts the same executable as a bystander. */
    public FakeOllama(TestFolder project) throws IOException {
        this.project = project;
        executable = project.folder.resolve("ollama");
        // A file that this JVM writes may stay open in a child that it forks meanwhile, and cannot be run until then.
        Process copy = new ProcessBuilder("cp", python().get(0), executable.toString()).start();
        assertThat(copy.onExit().join().exitValue()).isZero();
        try (InputStream text = requireNonNull(FakeOllama.class.getResourceAsStream(SCRIPT))) {
            Files.copy(text, project.folder.resolve(SCRIPT));
        }
        project.environment.put("PYTHONHOME", python().get(1));
        var builder = new ProcessBuilder(executable.toString(), "-c", "input()");
        builder.environment().putAll(project.environment);
        bystander = builder.start();
    }

    private static synchronized List<String> python() throws IOException {
        if (python == null) {
            Process asked = new ProcessBuilder(
                            "python3",
                            "-c",
                            "import os, sys; print(os.path.realpath(sys.executable)); print(sys.base_prefix)")
                    .start();
            python = new String(asked.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
        }
        return python;
    }

    /** Nothing of a daemon on that port is left, and the bystander ran until now. */
    public void assertStopped(int port) {
        try {
            assertThat(ProcessHandle.allProcesses()
                            .filter(process ->
                                    process.info().commandLine().orElse("").contains(project.folder + "/")))
                    .containsExactly(bystander.toHandle());
            assertThatThrownBy(() -> new Socket("127.0.0.1", port).close()).isInstanceOf(ConnectException.class);
        } finally {
            bystander.destroyForcibly();
        }
    }
}
