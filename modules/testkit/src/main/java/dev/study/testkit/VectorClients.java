package dev.study.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/** The adapters of {@code clients/vectors}, which do the same in each language of the worker protocol. */
public final class VectorClients {
    public static final Path FOLDER = Repository.ROOT.resolve("clients/vectors");

    /** The interpreter itself, since a version manager's shim can take longer than a whole trial. */
    public static final String PYTHON = interpreter();

    private VectorClients() {}

    private static String interpreter() {
        try {
            Process python = new ProcessBuilder("python3", "-c", "import sys; print(sys.executable)").start();
            return new String(python.getInputStream().readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> python() {
        return List.of(
                PYTHON,
                "-B",
                FOLDER.resolveSibling("python/study_worker.py").toString(),
                FOLDER.resolve("adapter.py").toString());
    }

    public static List<String> node() {
        return List.of("node", FOLDER.resolve("adapter.mjs").toString());
    }

    /** Compiles the class {@code VectorAdapter} against the adapter API that holds {@code api}, and gives its class path. */
    public static String compileJava(Path classes, Class<?> api) {
        String source = FOLDER.resolve("VectorAdapter.java").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", location(api), "-d", classes.toString(), source))
                .isZero();
        return classes.toString();
    }

    /** The jar or folder that a class was loaded from. */
    public static String location(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }
}
