package dev.study.process.internal.sandbox;

import dev.study.process.internal.LaunchSpec;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Checks that a sandbox can start on this machine, before any work depends on one. */
public final class SandboxPreflight {
    private static final Set<Boolean> WORKED = ConcurrentHashMap.newKeySet();

    private SandboxPreflight() {}

    /**
     * Why no sandbox starts here, and what to do about it, if none does.
     *
     * @param relays whether ports will be relayed, which takes socat
     */
    public static Optional<String> problem(boolean relays) {
        if (WORKED.contains(relays) || WORKED.contains(true)) {
            return Optional.empty();
        }
        Optional<String> problem = SandboxSystemTools.lacking(relays)
                .map(why -> "the sandbox cannot start: " + why)
                .or(() -> attempt(relays)
                        .map(why -> why + "; it needs bubblewrap 0.8 or later (sudo apt-get install bubblewrap socat)"
                                + " and a system that allows user namespaces, which many containers and Ubuntu's"
                                + " AppArmor rules do not"));
        if (problem.isEmpty()) {
            WORKED.add(relays);
        }
        return problem;
    }

    /** Where the sandbox's own programs, {@code bwrap} and {@code socat}, are found. */
    public static Optional<Path> find(String tool) {
        return SandboxSystemTools.find(tool);
    }

    private static Optional<String> attempt(boolean relays) {
        try (UnixSocketFile socket = UnixSocketFile.create()) {
            Sandbox sandbox = relays ? Sandbox.create().reach(8080, socket) : Sandbox.create();
            SandboxRunResult outcome = sandbox.run(
                    new LaunchSpec(List.of("true"), BubblewrapMountPlan.TMP, Map.of()),
                    new byte[0],
                    Duration.ofSeconds(60));
            return outcome.succeeded()
                    ? Optional.empty()
                    : Optional.of("the sandbox's trial command " + outcome.describe());
        } catch (IOException e) {
            return Optional.of(Text.reason(e));
        }
    }
}
