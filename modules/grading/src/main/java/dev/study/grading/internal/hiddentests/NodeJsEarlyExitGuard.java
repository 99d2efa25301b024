package dev.study.grading.internal.hiddentests;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxToolchain;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Has Node load {@code exit-guard.cjs}, since its test runner's report does not show that a file ended midway. */
final class NodeJsEarlyExitGuard {
    private static final String NAME = "exit-guard.cjs";
    private static final String OPTIONS = "NODE_OPTIONS";
    private static final Path PLACE = Path.of("/exit-guard");

    private NodeJsEarlyExitGuard() {}

    /** {@code scratch} is a folder that lasts as long as the run, and {@code hidden} are the files that may exit, as the run sees them. */
    static Sandbox addTo(Sandbox sandbox, Path scratch, Stream<Path> hidden) throws IOException {
        Files.write(scratch.resolve("hidden.txt"), hidden.map(Path::toString).toList());
        try (InputStream script = requireNonNull(NodeJsEarlyExitGuard.class.getResourceAsStream(NAME))) {
            Files.copy(script, scratch.resolve(NAME));
        }
        return sandbox.write(scratch, PLACE);
    }

    /** Whether Node's runner loaded the script. It does not when the command replaces {@code NODE_OPTIONS}. */
    static boolean loaded(Path scratch) {
        return Files.exists(scratch.resolve("loaded"), LinkOption.NOFOLLOW_LINKS);
    }

    static Map<String, String> variables(SandboxToolchain toolchain) {
        return Map.of(
                OPTIONS,
                "--require=" + PLACE.resolve(NAME) + " "
                        + toolchain.environment().getOrDefault(OPTIONS, ""));
    }
}
