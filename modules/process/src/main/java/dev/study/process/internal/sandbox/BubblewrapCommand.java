package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.process.internal.LaunchSpec;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The command line that confines one program. Each stage starts the next:
 *
 * <ol>
 *   <li>a shell opens the status file and the file of bubblewrap's arguments, which keeps variables out of {@code ps};
 *   <li>as root only, the folders to show are put where an ordinary user reaches them, and root is given up;
 *   <li>a new network is made, with the relays in it if there are any;
 *   <li>bubblewrap confines {@code start.sh} and the program.
 * </ol>
 */
final class BubblewrapCommand {
    private static final String START = script("start.sh");
    private static final String RELAYS = script("relays.sh");
    private static final String OPEN = "exec 8<\"$1\" 9>>\"$2\" && echo $$ >&9 && shift 2 && exec \"$@\"";
    private static final int NOBODY = 65534;

    /** Opening {@code /dev/stdin} and the like takes the pipe's owner. A file or device in its place stays root's. */
    private static final String HAND_OVER_PIPES = "pipes=; for n in 0 1 2; do"
            + " [ -p /proc/self/fd/$n ] && pipes=\"$pipes /proc/self/fd/$n\"; done;"
            + " [ -z \"$pipes\" ] || chown " + NOBODY + " $pipes; ";

    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_]\\w*");

    /** Room above a watched cap, so that the watch sees it passed before the kernel's limit makes a call fail. */
    private static final int SPARE_PROCESSES = 16;

    private final Sandbox sandbox;
    private final Path status;
    private final BubblewrapMountPlan mountPlan;
    private final List<String> staged = new ArrayList<>();

    /** The staged writable folders that are not empty. All that they hold must get a new owner. */
    private final List<String> filled = new ArrayList<>();

    private final LaunchSpec launch;

    BubblewrapCommand(Sandbox sandbox, LaunchSpec program, Path scratch) throws IOException {
        this.sandbox = sandbox;
        status = Files.createFile(scratch.resolve("status"));
        Map<String, String> environment = new TreeMap<>(Map.of(
                "PATH", SandboxToolchain.SYSTEM_PATH, "HOME", SandboxUser.HOME, "TMPDIR", "/tmp", "LANG", "C.UTF-8"));
        environment.putAll(sandbox.environment);
        environment.putAll(program.environment());
        Path own = scratch.resolve("own");
        Files.createDirectories(own.resolve("tmp/home"));
        SandboxUser.write(own, requireNonNull(environment.get("HOME")));
        for (String name : Stream.concat(Stream.of("tmp", "tmp/home"), SandboxUser.FILES.stream())
                .toList()) {
            handOver(own.resolve(name));
        }
        mountPlan = new BubblewrapMountPlan(sandbox, own, scratch, this::source);
        Path arguments = Files.write(scratch.resolve("arguments"), arguments(program.folder(), environment));

        List<String> network = network();
        List<String> argv =
                new ArrayList<>(List.of("/bin/sh", "-c", OPEN, "sh", arguments.toString(), status.toString()));
        if (SandboxSystemTools.ROOT) {
            argv.addAll(leaveRoot());
        }
        argv.addAll(network);
        argv.addAll(List.of(SandboxSystemTools.path("bwrap"), "--args", "8", "--"));
        argv.addAll(List.of("/bin/sh", "-c", START, "sh"));
        argv.addAll(limits(sandbox.caps));
        argv.add(Long.toString(
                sandbox.ports.stream().filter(port -> !port.served()).count()));
        argv.add(program.argv().get(0));
        // A shell drops variables whose names it could not use itself.
        List<String> unusual = environment.entrySet().stream()
                .filter(variable -> !SHELL_NAME.matcher(variable.getKey()).matches())
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
        if (!unusual.isEmpty()) {
            argv.addAll(List.of("/usr/bin/env", "--"));
            argv.addAll(unusual);
        }
        argv.addAll(program.argv());
        launch = new LaunchSpec(argv, Path.of("/"), Map.of("PATH", "/usr/bin:/bin"));
    }

    LaunchSpec launch() {
        return launch;
    }

    List<Path> writable() {
        return mountPlan.writable();
    }

    /** How many process namespaces lie between Study and the program. */
    int depth() {
        return SandboxSystemTools.ROOT || !sandbox.ports.isEmpty() ? 2 : 1;
    }

    /** The command's process id, and then {@code started} or {@code missing}, as far as it has come. */
    List<String> status() {
        try (var in = new FileInputStream(status.toFile())) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException closed) {
            return List.of();
        }
    }

    private byte[] arguments(Path folder, Map<String, String> environment) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "--unshare-all",
                "--unshare-user",
                "--cap-drop",
                "ALL",
                "--die-with-parent",
                "--new-session",
                "--as-pid-1",
                "--clearenv"));
        if (!sandbox.nesting) {
            words.add("--disable-userns");
        }
        if (sandbox.hostNetwork || !sandbox.loopback || !sandbox.ports.isEmpty()) {
            words.add("--share-net");
        }
        words.addAll(SandboxUser.ARGUMENTS);
        words.addAll(mountPlan.arguments(sandbox.caps));
        words.addAll(List.of("--chdir", folder.toString()));
        environment.forEach((name, value) -> words.addAll(List.of("--setenv", name, value)));
        if (words.stream().anyMatch(word -> word.contains("\0"))) {
            throw new IOException("a variable holds a NUL character, which no program can be given");
        }
        return (String.join("\0", words) + "\0").getBytes(UTF_8);
    }

    /** The stage that makes the network which bubblewrap then shares. A plain loopback is bubblewrap's own work. */
    private List<String> network() throws IOException {
        if (!sandbox.loopback && !sandbox.hostNetwork) {
            // Bubblewrap would bring the loopback up.
            return SandboxSystemTools.ROOT
                    ? List.of()
                    : List.of(SandboxSystemTools.path("unshare"), "--map-current-user", "--net", "--");
        }
        if (sandbox.ports.isEmpty()) {
            return List.of();
        }
        List<String> words = new ArrayList<>();
        // As root the stage before has made the network, which spares a third bubblewrap.
        if (!SandboxSystemTools.ROOT) {
            words.add(SandboxSystemTools.path("bwrap"));
            words.addAll(words("--unshare-user --unshare-net --unshare-pid --as-pid-1 --die-with-parent"
                    + " --dev-bind / / --proc /proc --"));
        }
        words.addAll(List.of("/bin/sh", "-c", RELAYS, "sh", SandboxSystemTools.path("socat")));
        for (Sandbox.Port port : sandbox.ports) {
            words.addAll(List.of(
                    port.served() ? "serve" : "reach",
                    Integer.toString(port.number()),
                    source(port.socket().folder(), BubblewrapMountPlan.Use.OWN)));
        }
        words.add("--");
        return words;
    }

    private String source(Path path, BubblewrapMountPlan.Use use) throws IOException {
        if (!SandboxSystemTools.ROOT) {
            return path.toString();
        }
        String place = "/tmp/shown/" + staged.size();
        staged.addAll(List.of(use == BubblewrapMountPlan.Use.READ ? "--ro-bind" : "--bind", path.toString(), place));
        if (use != BubblewrapMountPlan.Use.READ) {
            handOver(path);
        }
        if (use == BubblewrapMountPlan.Use.WRITE
                && requireNonNullElse(path.toFile().list(), new String[0]).length > 0) {
            filled.add(place);
        }
        return place;
    }

    private static void handOver(Path path) throws IOException {
        if (SandboxSystemTools.ROOT) {
            Files.setAttribute(path, "unix:uid", NOBODY, LinkOption.NOFOLLOW_LINKS);
            Files.setAttribute(path, "unix:gid", NOBODY, LinkOption.NOFOLLOW_LINKS);
        }
    }

    /**
     * The kernel applies no process limit to root. This stage has a process namespace because its bubblewrap could not
     * otherwise kill another user's processes as it dies. Later ones may mount {@code /proc} only while an uncovered one
     * is mounted somewhere.
     */
    private List<String> leaveRoot() {
        List<String> words = new ArrayList<>(List.of(SandboxSystemTools.path("bwrap")));
        words.addAll(words("--unshare-pid --as-pid-1 --die-with-parent --dev-bind / / --proc /proc --tmpfs /tmp"
                + " --bind /proc /tmp/proc --dir /tmp/shown"));
        words.addAll(staged);
        if (!sandbox.ports.isEmpty()) {
            words.add("--unshare-net");
        }
        // Unlike a walk from here, chown cannot be led astray by a running program that swaps a folder for a link.
        String handOver =
                filled.isEmpty() ? "" : "chown -hRP " + NOBODY + ":" + NOBODY + " " + String.join(" ", filled) + "; ";
        words.addAll(List.of("--", "/bin/sh", "-c", HAND_OVER_PIPES + handOver + "\"$@\"; exit", "sh"));
        words.addAll(List.of(SandboxSystemTools.path("unshare"), "--setuid=" + NOBODY, "--setgid=" + NOBODY));
        words.addAll(sandbox.loopback || sandbox.hostNetwork ? List.of("--") : List.of("--net", "--"));
        return words;
    }

    /** The limit on data counts what is reserved and never touched, so it only stops what outruns the watch. */
    private static List<String> limits(SandboxResourceLimits caps) {
        long data = caps.memoryBytes() + Math.max(caps.memoryBytes(), 1L << 30);
        return Stream.of(
                        data >> 10, (long) caps.processes() + SPARE_PROCESSES, DiskUsageMonitor.kernelLimit(caps) / 512)
                .map(String::valueOf)
                .toList();
    }

    private static List<String> words(String line) {
        return List.of(line.split(" "));
    }

    private static String script(String name) {
        try (InputStream in = requireNonNull(BubblewrapCommand.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
