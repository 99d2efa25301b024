package dev.study.api;

import static java.util.Objects.requireNonNull;

import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Has Node load {@code exit-guard.cjs}, since its test runner's report does not show that a file ended midway. */
final class NodeExitGuard {
    private static final String NAME = "exit-guard.cjs";
    private static final String OPTIONS = "NODE_OPTIONS";
    private static final Path PLACE = Path.of("/", NAME);

    private NodeExitGuard() {}

    /** {@code scratch} is a folder that lasts as long as the run. */
    static Sandbox addTo(Sandbox sandbox, Path scratch) throws IOException {
        Path file = scratch.resolve(NAME);
        try (InputStream script = requireNonNull(NodeExitGuard.class.getResourceAsStream(NAME))) {
            Files.copy(script, file);
        }
        return sandbox.read(file, PLACE);
    }

    static Map<String, String> variables(Toolchain toolchain) {
        return Map.of(
                OPTIONS, "--require=" + PLACE + " " + toolchain.environment().getOrDefault(OPTIONS, ""));
    }
}
