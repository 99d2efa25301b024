package dev.study.process.internal.sandbox;

import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a confined program may see and use. It starts with the system folders read-only, a fresh {@code /tmp} that holds
 * its {@code HOME}, and no network. Each method returns a changed copy, and any thread may use one.
 *
 * <p>A {@link LaunchSpec} names its folder as the program sees it. Its variables are laid over {@code PATH}, {@code HOME},
 * {@code TMPDIR}, {@code LANG} and the toolchain's; none comes from Study's own environment.
 */
public final class Sandbox {
    /** A port of the sandbox's loopback that is relayed to a socket, or from one if it is {@code served}. */
    public record Port(int number, UnixSocketFile socket, boolean served) {}

    final List<HostMount> mounts = new ArrayList<>();
    final List<Path> hidden = new ArrayList<>();
    final List<Path> folders = new ArrayList<>();
    final List<Port> ports = new ArrayList<>();
    final Map<String, String> environment = new HashMap<>();
    SandboxResourceLimits caps = SandboxResourceLimits.DEFAULT;
    boolean loopback;
    boolean hostNetwork;
    boolean nesting;

    private Sandbox() {}

    public static Sandbox create() {
        return new Sandbox();
    }

    /** Shows a file or folder under its own path, read-only. */
    public Sandbox read(Path path) {
        return read(path, path);
    }

    public Sandbox read(Path path, Path at) {
        return changed(copy -> copy.mounts.add(new HostMount(path, at, HostMount.Access.READ)));
    }

    /** As {@link #read(Path)}, for what will not change. As root, that saves a look at every file on each start. */
    public Sandbox readFixed(Path path) {
        return readFixed(path, path);
    }

    public Sandbox readFixed(Path path, Path at) {
        return changed(copy -> copy.mounts.add(new HostMount(path, at, HostMount.Access.FIXED)));
    }

    /**
     * Shows, read-only, a folder that a running sandbox writes in. Its files are the sandbox user's already, so Study
     * need not look through them while they change.
     */
    public Sandbox readLive(Path folder, Path at) {
        return changed(copy -> copy.mounts.add(new HostMount(folder, at, HostMount.Access.LIVE)));
    }

    /** Makes sure that there is a folder at a place, which is empty unless something is shown in it. */
    public Sandbox folder(Path at) {
        return changed(copy -> copy.folders.add(at));
    }

    /** Lets it write in a folder, which must be Study's own: as root, all in it is given to the sandbox's user. */
    public Sandbox write(Path folder) {
        return write(folder, folder);
    }

    public Sandbox write(Path folder, Path at) {
        return changed(copy -> copy.mounts.add(new HostMount(folder, at, HostMount.Access.WRITE)));
    }

    /** Covers a file or folder wherever it would be seen. What is shown by a path inside it stays. */
    public Sandbox hide(Path path) {
        return changed(copy -> copy.hidden.add(path));
    }

    /** As {@link #hide}, unless the folder itself has been shown, or holds the system's programs. */
    public Sandbox apartFrom(Path folder) {
        Path plain = folder.toAbsolutePath().normalize();
        boolean needed = mounts.stream().anyMatch(mount -> mount.source().equals(plain))
                || Stream.of(SandboxToolchain.SYSTEM_PATH.split(":"))
                        .anyMatch(bin -> Path.of(bin).startsWith(plain));
        return needed ? this : hide(plain);
    }

    public Sandbox with(SandboxToolchain toolchain) {
        return changed(copy -> {
            copy.mounts.addAll(toolchain.mounts());
            copy.environment.putAll(toolchain.environment());
        });
    }

    /** Sets its {@code PATH}. */
    public Sandbox searching(String path) {
        return changed(copy -> copy.environment.put("PATH", path));
    }

    public Sandbox with(SandboxResourceLimits other) {
        return changed(copy -> copy.caps = other);
    }

    /** Gives it a loopback of its own, on which nothing of the host's listens. */
    public Sandbox loopback() {
        return changed(copy -> copy.loopback = true);
    }

    /** Gives it the host's own network and names, as an installer needs. It can then reach all that the user can. */
    public Sandbox hostNetwork() {
        Sandbox open = changed(copy -> copy.hostNetwork = true);
        // This is often a link to a folder that is not shown.
        Path resolver = Path.of("/etc/resolv.conf");
        return Files.exists(resolver) ? open.read(resolver) : open;
    }

    /** Leads its calls to {@code 127.0.0.1:port} to a socket, which another sandbox or a {@link SandboxPortRelay} serves. */
    public Sandbox reach(int port, UnixSocketFile socket) {
        return loopback().changed(copy -> copy.ports.add(new Port(port, socket, false)));
    }

    /** Leads calls to a socket to its {@code 127.0.0.1:port}. A later sandbox may serve the same socket. */
    public Sandbox serve(int port, UnixSocketFile socket) {
        return loopback().changed(copy -> copy.ports.add(new Port(port, socket, true)));
    }

    /** Lets it make user namespaces, as a browser does for its own sandbox. Not for a delivery's code. */
    public Sandbox nesting() {
        return changed(copy -> copy.nesting = true);
    }

    private Sandbox changed(Consumer<Sandbox> change) {
        var copy = new Sandbox();
        copy.mounts.addAll(mounts);
        copy.hidden.addAll(hidden);
        copy.folders.addAll(folders);
        copy.ports.addAll(ports);
        copy.environment.putAll(environment);
        copy.caps = caps;
        copy.loopback = loopback;
        copy.hostNetwork = hostNetwork;
        copy.nesting = nesting;
        change.accept(copy);
        return copy;
    }

    /** A file or folder of the host, and where a program sees it. */
    public record Shown(Path source, Path at, boolean writable) {}

    /** What it shows besides the system's folders, before anything is hidden. */
    public List<Shown> shown() {
        return mounts.stream()
                .map(mount -> new Shown(mount.source(), mount.at(), mount.writable()))
                .toList();
    }

    public List<Port> relayed() {
        return List.copyOf(ports);
    }

    public SandboxDescription conditions() {
        return new SandboxDescription(
                hostNetwork ? "open" : loopback ? "loopback-only" : "none",
                ports(false),
                ports(true),
                Stream.concat(BubblewrapMountPlan.SYSTEM.stream(), shown(false))
                        .map(Path::toString)
                        .distinct()
                        .toList(),
                Stream.concat(Stream.of(BubblewrapMountPlan.TMP), shown(true))
                        .map(Path::toString)
                        .toList(),
                caps);
    }

    private List<Integer> ports(boolean served) {
        return ports.stream()
                .filter(port -> port.served() == served)
                .map(Port::number)
                .toList();
    }

    private Stream<Path> shown(boolean writable) {
        return mounts.stream().filter(mount -> mount.writable() == writable).map(HostMount::at);
    }

    /**
     * Runs a program to its end, and leaves nothing of it running. An interrupt cancels it.
     *
     * @throws SandboxException when the program never ran
     */
    public SandboxRunResult run(LaunchSpec launch, byte[] input, Duration time) throws IOException {
        try (SandboxSupervisor supervisor = confine(launch)) {
            var stderr = new CappedOutputBuffer(caps.outputBytes(), () -> supervisor.stop(SandboxResource.OUTPUT));
            ProcessResult finished =
                    new ProcessRunner(supervisor.launch(), stderr::add).complete(input, caps.outputBytes(), time);
            if (finished.ending() == ProcessResult.Ending.EXITED
                    || finished.ending() == ProcessResult.Ending.TIMED_OUT) {
                supervisor.requireStarted(finished.stderr());
            }
            Optional<SandboxResource> cap = supervisor.finalCap().or(() -> switch (finished.ending()) {
                case OVERSIZED -> Optional.of(SandboxResource.OUTPUT);
                case TIMED_OUT -> Optional.of(SandboxResource.TIME);
                case EXITED, CANCELLED -> Optional.empty();
            });
            return new SandboxRunResult(finished, stderr.bytes(), cap, conditions());
        }
    }

    /**
     * Starts a program that runs until it is closed, and returns once it is running.
     *
     * @throws SandboxException when the program never ran
     */
    public SandboxedService start(LaunchSpec launch) throws IOException {
        return SandboxedService.start(confine(launch), caps);
    }

    /** For a caller that starts the command itself, and bounds its time and output. */
    public SandboxSupervisor confine(LaunchSpec launch) throws SandboxException {
        return SandboxSupervisor.prepare(this, launch);
    }
}
