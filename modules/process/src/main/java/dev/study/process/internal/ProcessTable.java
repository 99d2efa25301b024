package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Linux's list of processes. Unlike {@link ProcessHandle}, it tells sessions and zombies. Elsewhere it is empty. */
final class ProcessTable {
    static final boolean AVAILABLE = Files.isReadable(Path.of("/proc/self/stat"));

    /** Too short a time for the system to use up every process id and come round again. */
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int MOST_LISTINGS = 8;

    private ProcessTable() {}

    /** {@code started} is in hundredths of a second since the machine started. */
    record Entry(long pid, String name, long parent, long session, long started, boolean running) {}

    /** A point in time, from which on processes are of interest. */
    record Moment(long nanos, long uptime, long lastPid) {
        static Moment now() {
            String uptime = read("/proc/uptime").split(" ")[0].replace(".", "");
            return new Moment(System.nanoTime(), uptime.isEmpty() ? 0 : Long.parseLong(uptime), ProcessTable.lastPid());
        }
    }

    /** The processes that began at {@code moment} or later. */
    static List<Entry> since(Moment moment) {
        List<Entry> entries = new ArrayList<>();
        Set<Long> seen = new HashSet<>();
        // A process can fork and end between the listing and the look at it, so list until nothing is new.
        for (int listing = 0; listing < MOST_LISTINGS; listing++) {
            List<Long> fresh = pids(moment).filter(seen::add).boxed().toList();
            if (fresh.isEmpty()) {
                break;
            }
            fresh.forEach(pid -> entry(pid)
                    .filter(entry -> entry.started() >= moment.uptime())
                    .ifPresent(entries::add));
        }
        return entries;
    }

    private static LongStream pids(Moment moment) {
        long last = lastPid();
        long issued = last - moment.lastPid();
        if (last > 0 && issued >= 0 && System.nanoTime() - moment.nanos() < RECENT_NANOS) {
            return listed().filter(pid -> pid > moment.lastPid());
        }
        return listed();
    }

    private static LongStream listed() {
        return Arrays.stream(requireNonNullElse(Path.of("/proc").toFile().list(), new String[0]))
                .filter(name -> Character.isDigit(name.charAt(0)))
                .mapToLong(Long::parseLong);
    }

    static Optional<Entry> entry(long pid) {
        String line = read("/proc/" + pid + "/stat");
        // The program's name stands in brackets, and may hold spaces and brackets itself.
        String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", 21);
        if (fields.length < 21) {
            return Optional.empty();
        }
        // A process whose first thread has ended shows as a zombie while its other threads run on.
        boolean running = !"ZX".contains(fields[0]) || Long.parseLong(fields[17]) > 1;
        return Optional.of(new Entry(
                pid,
                line.substring(line.indexOf('(') + 1, line.lastIndexOf(')')),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[19]),
                running));
    }

    /** Whether a process was started with one of these {@code NAME=value} variables. */
    static boolean hasAny(long pid, List<String> variables) {
        return Arrays.stream(read("/proc/" + pid + "/environ").split("\0")).anyMatch(variables::contains);
    }

    /** The running processes among {@code entries} that match, and those that descend from one that does. */
    static List<Long> withDescendants(List<Entry> entries, Predicate<Entry> matches) {
        Map<Long, List<Entry>> children = entries.stream().collect(Collectors.groupingBy(Entry::parent));
        Set<Entry> found = new LinkedHashSet<>();
        Deque<Entry> waiting = new ArrayDeque<>(entries.stream().filter(matches).toList());
        for (Entry next = waiting.poll(); next != null; next = waiting.poll()) {
            if (found.add(next)) {
                waiting.addAll(children.getOrDefault(next.pid(), List.of()));
            }
        }
        return found.stream().filter(Entry::running).map(Entry::pid).toList();
    }

    private static long lastPid() {
        String[] fields = read("/proc/loadavg").strip().split(" ");
        return fields.length < 5 ? 0 : Long.parseLong(fields[4]);
    }

    private static String read(String file) {
        try (var in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException goneOrNotOurs) {
            return "";
        }
    }
}
