package dev.study.process.internal.sandbox;

import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out the mounts that make up a sandboxed program's file system, as bubblewrap's arguments. */
final class BubblewrapMountPlan {
    static final Path TMP = Path.of("/tmp");
    static final List<Path> SYSTEM = Stream.of("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
            .map(Path::of)
            .filter(Files::exists)
            .toList();

    /** Where a machine keeps passwords for its proxies and package registries, and its own keys. */
    private static final List<Path> SYSTEM_SECRETS = Stream.of("environment", "pip.conf", "npmrc", "ssl/private")
            .map(Path.of("/etc")::resolve)
            .filter(Files::exists)
            .toList();

    /** It holds the work of other sandboxes. */
    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

    private static final int MOST_LINKS = 40;

    /** Turns a path of the host's into the one by which bubblewrap reaches it. */
    interface Sources {
        String of(Path path, Use use) throws IOException;
    }

    enum Use {
        READ,
        WRITE,
        /** A folder of the sandbox's own, whose contents are ready for its user. */
        OWN
    }

    /** {@code real}, a path of the host's, is seen {@code at} this place. */
    private record Shown(Path real, Path at) {}

    private record Step(Path at, List<String> words) {}

    private final Sources sources;
    private final Set<Path> hidden = new HashSet<>();
    private final List<Shown> shown = new ArrayList<>();
    private final Map<Path, Path> links = new TreeMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Path> writable = new ArrayList<>();

    /** {@code own} holds this start's {@code tmp} and {@code etc}. Copies go in {@code scratch}. */
    BubblewrapMountPlan(Sandbox sandbox, Path own, Path scratch, Sources sources) throws IOException {
        this.sources = sources;
        for (Path path : Stream.of(sandbox.hidden, SYSTEM_SECRETS, List.of(TEMPORARY))
                .flatMap(List::stream)
                .toList()) {
            if (Files.isRegularFile(path) || Files.isDirectory(path)) {
                hidden.add(path.toRealPath());
            }
        }
        for (Path folder : SYSTEM) {
            Path real = follow(folder);
            if (!covered(real)) {
                shown.add(new Shown(real, real));
                add(real, "--ro-bind", real.toString());
            }
        }
        String ownSource = sources.of(own, Use.OWN);
        writable.add(own.resolve("tmp"));
        add(TMP, "--bind", ownSource + "/tmp");
        for (String name : SandboxUser.FILES) {
            Path file = Path.of("/etc", name);
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    && !(sandbox.hostNetwork && name.equals("hosts"))) {
                add(file, "--ro-bind", ownSource + "/" + name);
            }
        }
        // Outermost first, so that what is already in sight is not mounted again.
        for (HostMount mount : sandbox.mounts.stream()
                .sorted(Comparator.comparing(each -> each.at().getNameCount()))
                .toList()) {
            show(mount, scratch);
        }
        for (Path folder : sandbox.folders) {
            if (!occupied(folder) && links.keySet().stream().noneMatch(folder::startsWith)) {
                add(folder, "--dir");
            }
        }
    }

    private void show(HostMount mount, Path scratch) throws IOException {
        if (!Files.exists(mount.source())) {
            throw new IOException(
                    "there is no file or folder " + Text.quote(mount.source().toString()));
        }
        boolean inPlace = mount.source().equals(mount.at());
        Path real = inPlace ? follow(mount.source()) : mount.source().toRealPath();
        Path at = inPlace ? real : place(mount.at());
        if (mount.writable()) {
            writable.add(real);
            shown.add(new Shown(real, at));
            add(at, "--bind", sources.of(real, Use.WRITE));
            return;
        }
        boolean inSight = inPlace && covered(real) && hidden.stream().noneMatch(real::startsWith);
        if (inSight && writable.stream().noneMatch(real::startsWith) && !ofSystemButClosed(real)) {
            return;
        }
        shown.add(new Shown(real, at));
        Map<Path, Path> parts = new HashMap<>(Map.of(real, real));
        if (SandboxSystemTools.ROOT) {
            parts.putAll(mount.readableCopies(real, hidden, scratch));
        }
        for (Map.Entry<Path, Path> part : parts.entrySet()) {
            add(at.resolve(real.relativize(part.getKey())), "--ro-bind", sources.of(part.getValue(), Use.READ));
        }
    }

    /** Nothing can be mounted through a link, so one in a system folder is followed first. */
    private Path place(Path at) throws IOException {
        return Files.exists(at) && SYSTEM.stream().anyMatch(at::startsWith) ? follow(at) : at.normalize();
    }

    /** System folders are shown as they are, so a part of one that only root may read still needs its copy. */
    private static boolean ofSystemButClosed(Path real) throws IOException {
        return SandboxSystemTools.ROOT
                && SYSTEM.stream().anyMatch(real::startsWith)
                && !Files.getPosixFilePermissions(real).contains(PosixFilePermission.OTHERS_READ);
    }

    private boolean occupied(Path at) {
        return shown.stream().anyMatch(each -> at.startsWith(each.at()));
    }

    /** Whether a place in what is shown has something else mounted over it. */
    private boolean overlaid(Shown under, Path at) {
        return shown.subList(shown.indexOf(under) + 1, shown.size()).stream()
                .anyMatch(over -> over.at().startsWith(under.at()) && at.startsWith(over.at()));
    }

    private boolean covered(Path real) {
        return shown.stream().anyMatch(each -> each.real().equals(each.at()) && real.startsWith(each.at()));
    }

    /** Where a path leads. Each link on the way is noted, so that the path works inside as it does outside. */
    private Path follow(Path path) throws IOException {
        Deque<Path> names = new ArrayDeque<>();
        path.forEach(names::add);
        Path reached = Path.of("/");
        for (int followed = 0; !names.isEmpty(); ) {
            Path next = reached.resolve(names.pop()).normalize();
            if (!Files.isSymbolicLink(next)) {
                reached = next;
                continue;
            }
            if (++followed > MOST_LINKS) {
                throw new IOException(Text.quote(path.toString()) + " leads through too many links");
            }
            Path target = Files.readSymbolicLink(next);
            links.put(next, target);
            for (int i = target.getNameCount() - 1; i >= 0; i--) {
                names.push(target.getName(i));
            }
            reached = target.isAbsolute() ? Path.of("/") : reached;
        }
        return reached;
    }

    private void add(Path at, String... words) {
        steps.add(new Step(at, List.of(words)));
    }

    /** The host's folders that it may write in. */
    List<Path> writable() {
        return writable;
    }

    List<String> arguments(SandboxResourceLimits caps) {
        List<Step> all = new ArrayList<>(steps);
        links.forEach((link, target) -> {
            if (!occupied(link)) {
                all.add(new Step(link, List.of("--symlink", target.toString())));
            }
        });
        List<Path> readOnly = new ArrayList<>(List.of(Path.of("/dev"), Path.of("/")));
        for (Shown each : shown) {
            List<Path> within =
                    hidden.stream().filter(path -> path.startsWith(each.real())).toList();
            for (Path path : within) {
                if (Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
                        .anyMatch(outer -> outer.startsWith(each.real()) && hidden.contains(outer))) {
                    continue;
                }
                Path at = each.at().resolve(each.real().relativize(path));
                if (overlaid(each, at)) {
                    continue;
                }
                if (Files.isDirectory(path)) {
                    all.add(new Step(at, List.of("--tmpfs")));
                    readOnly.add(at);
                } else {
                    all.add(new Step(at, List.of("--ro-bind", "/dev/null")));
                }
            }
        }
        all.add(new Step(Path.of("/proc"), List.of("--proc")));
        all.add(new Step(Path.of("/dev"), List.of("--dev")));
        all.add(new Step(Path.of("/dev/shm"), List.of("--size", Long.toString(caps.memoryBytes() / 4 + 1), "--tmpfs")));
        // The sort is stable: of two steps at one place the later lies on top, and covers come last.
        all.sort(Comparator.comparing(step -> step.at().getNameCount()));
        List<String> words = new ArrayList<>();
        for (Step step : all.stream().distinct().toList()) {
            words.addAll(step.words());
            words.add(step.at().toString());
        }
        readOnly.forEach(path -> words.addAll(List.of("--remount-ro", path.toString())));
        return words;
    }
}
