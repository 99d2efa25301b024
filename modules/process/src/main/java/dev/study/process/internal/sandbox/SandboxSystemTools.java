package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.study.process.internal.ExecutableFinder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the system programs that a sandbox needs, such as {@code bwrap}. */
final class SandboxSystemTools {
    static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
    static final boolean ROOT = LINUX && isRoot();

    /** The system's come first: a later stage may run as another user, who cannot reach the home folder. */
    private static final String SEARCH_PATH = "/usr/bin:/bin:" + ExecutableFinder.searchPath(System.getenv());

    private static final Map<String, Path> FOUND = new ConcurrentHashMap<>();

    private SandboxSystemTools() {}

    /** The JDK's own answer is 0 for a user who has no entry in {@code passwd}, as in many containers. */
    private static boolean isRoot() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"), ISO_8859_1)) {
            return lines.anyMatch(line -> line.startsWith("Uid:\t0\t"));
        } catch (IOException noProc) {
            return false;
        }
    }

    static Optional<Path> find(String name) {
        return Optional.ofNullable(FOUND.computeIfAbsent(
                name,
                unused -> ExecutableFinder.find(name, SEARCH_PATH, Path.of("/")).orElse(null)));
    }

    /** For a tool that {@link #lacking} has found. */
    static String path(String name) {
        return find(name).orElseThrow().toString();
    }

    /** What keeps a sandbox from being tried at all, and what to do about it. */
    static Optional<String> lacking(boolean relays) {
        if (!LINUX) {
            return Optional.of("it works only on Linux, and this is " + System.getProperty("os.name")
                    + "; run Study in a Linux machine or container");
        }
        List<String> packages = new ArrayList<>();
        if (find("bwrap").isEmpty()) {
            packages.add("bubblewrap");
        }
        if (relays && find("socat").isEmpty()) {
            packages.add("socat");
        }
        if (find("unshare").isEmpty()) {
            packages.add("util-linux");
        }
        return packages.isEmpty()
                ? Optional.empty()
                : Optional.of("it needs " + String.join(" and ", packages)
                        + "; on Debian or Ubuntu run: sudo apt-get install " + String.join(" ", packages));
    }
}
