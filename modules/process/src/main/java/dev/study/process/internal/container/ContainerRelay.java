package dev.study.process.internal.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Leads one port of a container's loopback to a socket of the host. The host's socat does it, with its own loader and
 * libraries, so the image needs nothing.
 */
public record ContainerRelay(int port, UnixSocketFile socket) {
    private static final Path PROGRAMS = Path.of("/.study/relay");
    private static final Path SOCKET = Path.of("/.study/socket");
    private static final Pattern LIBRARY = Pattern.compile("(?m)^\\s*(?:(\\S+) => )?(/\\S+) \\(0x");
    private static @Nullable Path copied;

    /** Why this machine cannot relay, if it cannot. */
    public static Optional<String> problem() {
        if (!System.getProperty("os.name").equals("Linux")) {
            return Optional.of("a program in a container reaches the gateway only on Linux");
        }
        return SandboxPreflight.find("socat").isPresent()
                ? Optional.empty()
                : Optional.of("a program in a container reaches the gateway through socat, which is not installed");
    }

    List<Container.Mount> mounts() throws IOException {
        return List.of(
                new Container.Mount(programs(), PROGRAMS, false),
                new Container.Mount(socket.address().getPath(), SOCKET, true));
    }

    /** Shell commands that end once the port listens. */
    String script() {
        return reach(port, SOCKET);
    }

    /** What a container needs to relay a sandbox's ports. A socket's folder is shown, since a restart makes it anew. */
    static List<Container.Mount> mounts(List<Sandbox.Port> ports) throws IOException {
        List<Container.Mount> mounts = new ArrayList<>();
        if (!ports.isEmpty()) {
            mounts.add(new Container.Mount(programs(), PROGRAMS, false));
        }
        for (Sandbox.Port port : ports) {
            mounts.add(new Container.Mount(port.socket().folder(), folder(port), port.served()));
        }
        return mounts;
    }

    /** Shell commands that end once each of a sandbox's ports is relayed. */
    static String script(List<Sandbox.Port> ports) {
        return ports.stream()
                .map(port -> port.served()
                        ? serve(port.number(), folder(port).resolve("socket"))
                        : reach(port.number(), folder(port).resolve("socket")))
                .collect(Collectors.joining());
    }

    private static Path folder(Sandbox.Port port) {
        return Path.of("/.study/port-" + port.number());
    }

    private static String serve(int port, Path socket) {
        return String.format(
                Locale.ROOT,
                "rm -f %3$s; %1$s/loader --library-path %1$s %1$s/socat -t 600 UNIX-LISTEN:%3$s,fork,backlog=256"
                        + " TCP4:127.0.0.1:%2$d,nodelay </dev/null >/dev/null 2>&1 &%n"
                        + "until [ -S %3$s ]; do kill -0 $! || exit 1; sleep 0.01; done%n",
                PROGRAMS,
                port,
                socket);
    }

    private static String reach(int port, Path socket) {
        return String.format(
                Locale.ROOT,
                "%1$s/loader --library-path %1$s %1$s/socat TCP4-LISTEN:%2$d,bind=127.0.0.1,fork,reuseaddr,nodelay,backlog=256"
                        + " UNIX-CONNECT:%3$s </dev/null >/dev/null 2>&1 &%n"
                        + "listens() { while read -r _ at _; do [ $at = 0100007F:%2$04X ] && return; done </proc/net/tcp; false; }%n"
                        + "until listens; do kill -0 $! || exit 1; sleep 0.01; done%n",
                PROGRAMS,
                port,
                socket);
    }

    private static synchronized Path programs() throws IOException {
        if (copied == null || !Files.isDirectory(copied)) {
            Path socat = SandboxPreflight.find("socat").orElseThrow(() -> new IOException("socat is not installed"));
            Path folder = Files.createDirectory(ScratchFolder.folder().resolve("relay"));
            var ldd = new LaunchSpec(List.of("ldd", socat.toString()), folder, Map.of());
            ProcessResult listed = new ProcessRunner(ldd).complete(new byte[0], 1 << 20, Duration.ofSeconds(60));
            if (!listed.succeeded()) {
                throw new IOException("ldd " + listed.describe());
            }
            Files.copy(socat, folder.resolve("socat"));
            for (Matcher line = LIBRARY.matcher(new String(listed.stdout(), UTF_8)); line.find(); ) {
                String name = line.group(1);
                Files.copy(
                        Path.of(line.group(2)), folder.resolve(name == null || name.startsWith("/") ? "loader" : name));
            }
            ExecutableFinder.awaitWritten();
            copied = folder;
        }
        return copied;
    }
}
