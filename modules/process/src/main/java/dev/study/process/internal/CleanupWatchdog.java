package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One small shell process that outlasts this JVM by a moment, to kill the children and remove the scratch folders that
 * are left. A shutdown hook could not do that after {@code kill -9}.
 */
final class CleanupWatchdog {
    private static final Set<Long> WATCHED = new HashSet<>();
    private static @Nullable Path root;
    private static @Nullable Process process;

    private CleanupWatchdog() {}

    /** The folder that holds this JVM's scratch folders. From this call on the watchdog runs. */
    static synchronized Path root() throws IOException {
        if (root == null) {
            root = Files.createTempDirectory("study-").toRealPath();
        } else if (!Files.isDirectory(root)) {
            // A system's cleaner removes idle temporary folders under a long-lived program.
            Files.createDirectory(
                    root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        if (process == null || !process.isAlive()) {
            process = start(root);
            WATCHED.forEach(pid -> tell("+" + pid));
        }
        return root;
    }

    /** Starts a child, and watches it from before it has an id. */
    static Process watch(ProcessBuilder builder) throws IOException {
        tell("(");
        try {
            Process child = ProcessSpawner.start(builder);
            watch(child.pid());
            return child;
        } finally {
            tell(")");
        }
    }

    private static synchronized void watch(long pid) {
        WATCHED.add(pid);
        tell("+" + pid);
    }

    static synchronized void forget(long pid) {
        WATCHED.remove(pid);
        tell("-" + pid);
    }

    private static Process start(Path folder) throws IOException {
        try (InputStream script = requireNonNull(CleanupWatchdog.class.getResourceAsStream("watchdog.sh"))) {
            var launch = new LaunchSpec(
                    List.of(
                            "/bin/sh",
                            "-c",
                            new String(script.readAllBytes(), UTF_8),
                            "study-watchdog",
                            folder.toString()),
                    Path.of("/"),
                    Map.of("PATH", "/usr/bin:/bin:" + ExecutableFinder.searchPath(System.getenv())));
            return ProcessSpawner.start(ProcessSpawner.builder(launch)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD));
        }
    }

    private static synchronized void tell(String line) {
        if (process == null) {
            return;
        }
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException killed) {
            // The next start brings up another, and tells it of every child.
            process = null;
        }
    }
}
