package dev.study.testkit;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The engine that {@code tools/install-engine} made. Tests never use the machine's own, or its store. */
public final class RealPodman {
    /** Debian with bash and Python. */
    public static final String IMAGE = "localhost/study-base:bookworm";

    private RealPodman() {}

    /** The variables that make Study use it. Without it the calling test is skipped, except in CI, where it fails. */
    public static Map<String, String> environment() {
        // Several checkouts can share one installation, by having it on PATH.
        Path podman = Stream.concat(
                        Stream.of(Repository.ROOT.resolve(".build/engine/bin").toString()),
                        Stream.of(System.getenv("PATH").split(File.pathSeparator)))
                .map(folder -> Path.of(folder, "podman-for-tests").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElse(null);
        if (podman != null) {
            return Map.of("STUDY_CONTAINER_ENGINE", podman.toString());
        }
        String missing = "tools/install-engine has not been run, so the tests in containers cannot run";
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(missing);
        }
        return abort(missing);
    }
}
