package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The processes in one sandbox, seen from outside. */
final class SandboxProcesses {
    private static final Path PROC = Path.of("/proc");
    private static final int OWN_DEPTH = ids(PROC.resolve("self")).size();

    private final ProcessHandle first;

    private SandboxProcesses(ProcessHandle first) {
        this.first = first;
    }

    /** Finds the sandbox whose first process descends from {@code pid}, {@code depth} process namespaces down. */
    static Optional<SandboxProcesses> below(long pid, int depth) {
        return ProcessHandle.of(pid).stream()
                .flatMap(ProcessHandle::descendants)
                .filter(process -> {
                    List<String> ids = ids(folder(process));
                    return ids.size() == OWN_DEPTH + depth
                            && ids.get(ids.size() - 1).equals("1");
                })
                .findFirst()
                .map(SandboxProcesses::new);
    }

    /** The kernel kills the rest with the first. */
    void kill() {
        first.destroyForcibly();
    }

    void terminate() {
        first.children().forEach(ProcessHandle::destroy);
    }

    /** The lines of the kernel's tables of the TCP sockets in its network. */
    List<String> sockets() {
        return Stream.of("net/tcp", "net/tcp6")
                .flatMap(table -> lines(folder(first).resolve(table)).stream())
                .toList();
    }

    Optional<SandboxResource> passed(SandboxResourceLimits caps) {
        List<Path> processes = processes();
        long threads = 0;
        long kibibytes = 0;
        for (Path process : processes) {
            List<String> status = lines(process.resolve("status"));
            threads += sum(status, "Threads:");
            kibibytes += sum(status, "RssAnon:", "RssShmem:", "VmSwap:");
        }
        // The first process is the sandbox's own.
        if (threads - 1 > caps.processes()) {
            return Optional.of(SandboxResource.PROCESSES);
        }
        long most = caps.memoryBytes() >> 10;
        return kibibytes > most
                        && processes.stream().mapToLong(SandboxProcesses::share).sum() > most
                ? Optional.of(SandboxResource.MEMORY)
                : Optional.empty();
    }

    /** Its memory in KiB, with pages that forks share counted once among them. This is slow to read. */
    private static long share(Path process) {
        long share = sum(lines(process.resolve("smaps_rollup")), "Pss_Anon:", "Pss_Shmem:", "SwapPss:");
        return share > 0 ? share : sum(lines(process.resolve("status")), "RssAnon:", "RssShmem:", "VmSwap:");
    }

    /** The size of the open files that have no name, which no look at a folder finds. */
    long unlinkedBytes() {
        Map<Object, Long> sizes = new HashMap<>();
        for (Path process : processes()) {
            for (Path open : numbered(process.resolve("fd"))) {
                try {
                    if (Files.readSymbolicLink(open).toString().endsWith(" (deleted)")) {
                        var file = Files.readAttributes(open, BasicFileAttributes.class);
                        sizes.put(file.fileKey(), file.size());
                    }
                } catch (IOException closed) {
                    // It holds nothing now.
                }
            }
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The sandbox's own {@code /proc} lists just these, which spares a look at every process of the machine. */
    private List<Path> processes() {
        if (!first.isAlive()) {
            return List.of();
        }
        List<Path> listed = numbered(folder(first).resolve("root/proc"));
        return listed.isEmpty()
                ? Stream.concat(Stream.of(first), first.descendants())
                        .map(SandboxProcesses::folder)
                        .toList()
                : listed;
    }

    private static Path folder(ProcessHandle process) {
        return PROC.resolve(Long.toString(process.pid()));
    }

    private static List<Path> numbered(Path folder) {
        return Arrays.stream(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .map(folder::resolve)
                .toList();
    }

    /** Its id in each process namespace, from the outermost in. */
    private static List<String> ids(Path process) {
        return lines(process.resolve("status")).stream()
                .filter(line -> line.startsWith("NSpid:"))
                .flatMap(line -> Arrays.stream(line.split("\t")).skip(1))
                .toList();
    }

    private static long sum(List<String> lines, String... names) {
        long sum = 0;
        for (String line : lines) {
            for (String name : names) {
                if (line.startsWith(name)) {
                    sum += Long.parseLong(
                            line.substring(name.length()).replace("kB", "").strip());
                }
            }
        }
        return sum;
    }

    /** Only a line feed ends a line: a program names itself, and may put a carriage return in that name. */
    private static List<String> lines(Path file) {
        try (var in = new FileInputStream(file.toFile())) {
            return List.of(new String(in.readAllBytes(), ISO_8859_1).split("\n"));
        } catch (IOException goneOrNotOurs) {
            return List.of();
        }
    }
}
