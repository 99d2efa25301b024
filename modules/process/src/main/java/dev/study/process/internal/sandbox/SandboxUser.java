package dev.study.process.internal.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The user, group and host name that a sandboxed program sees. They are the same on every machine, and tell nothing of
 * the host.
 */
final class SandboxUser {
    static final String HOME = "/tmp/home";
    static final List<String> FILES = List.of("passwd", "group", "hosts");
    static final List<String> ARGUMENTS = List.of("--uid", "1000", "--gid", "1000", "--hostname", "sandbox");

    private SandboxUser() {}

    /** Java takes its {@code user.home} from {@code passwd}, not from the variable. */
    static void write(Path folder, String home) throws IOException {
        String listed = home.matches("[^:\n]+") ? home : HOME;
        Files.writeString(
                folder.resolve("passwd"),
                "sandbox:x:1000:1000::" + listed + ":/bin/sh\nnobody:x:65534:65534::/nonexistent:/bin/false\n");
        Files.writeString(folder.resolve("group"), "sandbox:x:1000:\nnogroup:x:65534:\n");
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost sandbox\n");
    }
}
