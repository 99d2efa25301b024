package dev.study.process.internal.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.ExitCommand;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.sandbox.SandboxException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A running container. Its first process reads a pipe from Study, so it ends when Study does. What a command leaves in
 * the background lasts until the container is closed.
 */
public final class Container implements Environment {
    /** On every container of Study's. */
    public static final String LABEL = "dev.study.container";

    static final int MOST_PROCESSES = 4096;
    static final String ROOT = "0";

    /** Variables travel in this one, since any user of the host can read a command line. */
    private static final String EXPORTS = "STUDY_EXPORTS";

    /** Marks the processes of one command. */
    private static final String MARK = "STUDY_COMMAND";

    private static final String RUN = """
            eval "$STUDY_EXPORTS"; unset STUDY_EXPORTS
            command -v "$1" >/dev/null || set -- sh -c 'read -r _; echo "$STUDY_COMMAND" >&2; exit 127'
            """;

    private static final String TALK = RUN + "exec \"$@\"";

    /** Podman loses the output of a command that ends with its input unread, so all of it is read. */
    private static final String RUN_TO_END = RUN + "{ cat; cat >/dev/null; } 2>/dev/null | exec \"$@\"";

    /** Killing the engine's client leaves the command running. */
    private static final String KILL = """
            for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
                pid=${file#/proc/}; pid=${pid%/*}; kill -s KILL -- "-$pid" "$pid"
            done 2>/dev/null; true
            """;

    private static final Pattern MEMORY_KILLS = Pattern.compile("(?m)^oom_kill (\\d{1,18})$");
    private static final int ENGINE_FAILED = 125;
    private static final int KILLED = 137;

    /** A file or folder of the host, and where the container sees it. */
    public record Mount(Path host, Path inside, boolean writable) {}

    private final ContainerEngine engine;
    private final ContainerSettings settings;
    private final String name;
    private final List<Mount> mounts;
    private final ChildProcess client;
    private final ExitCommand removal;
    private final AtomicBoolean closed = new AtomicBoolean();
    private long memoryKills;

    private Container(
            ContainerEngine engine, ContainerSettings settings, String name, List<Mount> mounts, LaunchSpec run)
            throws IOException {
        this.mounts = mounts;
        this.engine = engine;
        this.settings = settings;
        this.name = name;
        removal = ExitCommand.register(engine.launch(List.of("rm", "--force", "--volumes", name)));
        client = ChildProcess.start(run);
    }

    static Container start(
            ContainerEngine engine,
            ContainerSettings settings,
            List<Mount> mounts,
            Optional<ContainerRelay> relay,
            String preparation)
            throws IOException {
        String name = "study-" + UUID.randomUUID();
        List<Mount> all = new ArrayList<>(mounts);
        if (relay.isPresent()) {
            all.addAll(relay.get().mounts());
        }
        List<String> run = ContainerRunArguments.of(engine, settings, name, all, relay, preparation);
        var container = new Container(engine, settings, name, all, engine.launch(run));
        try {
            if (container.awaitReady().endsWith(ContainerRunArguments.UNPREPARED)) {
                String folder = settings.workdir().toString();
                engine.call(
                        engine.patience(),
                        "exec",
                        "--user=0",
                        "--workdir=/",
                        name,
                        "sh",
                        "-c",
                        "mkdir -p -m 777 \"$0\" && " + preparation,
                        folder);
            }
            return container;
        } catch (IOException e) {
            container.client.stop();
            container.close();
            throw e;
        }
    }

    /** Gives the line by which the first process says that it is ready. */
    private String awaitReady() throws IOException {
        var ready = new CompletableFuture<String>();
        var reader = new Thread(
                () -> {
                    try (var lines = new Scanner(client.stdout(), UTF_8)) {
                        while (lines.hasNextLine()) {
                            String line = lines.nextLine();
                            if (line.equals(name) || line.equals(name + ContainerRunArguments.UNPREPARED)) {
                                ready.complete(line);
                            }
                        }
                    } finally {
                        ready.complete("");
                    }
                },
                "study-container");
        reader.setDaemon(true);
        reader.start();
        try {
            if (ready.get(engine.patience().toMillis(), TimeUnit.MILLISECONDS).isEmpty()) {
                client.await(Duration.ofSeconds(1));
                client.close();
                throw new IOException("the container did not start: "
                        + Text.line(client.stderr().strip()));
            }
            return ready.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the container's start was interrupted", e);
        } catch (ExecutionException | TimeoutException e) {
            throw engine.hung("run", engine.patience());
        }
    }

    public ContainerEngine engine() {
        return engine;
    }

    public ContainerSettings settings() {
        return settings;
    }

    List<Mount> mounts() {
        return mounts;
    }

    /** Whether it was closed, which it also is when a command in it could not be stopped. */
    public boolean closed() {
        return closed.get();
    }

    public String name() {
        return name;
    }

    /** The network setting by which another container shares this one's ports, and nothing else. */
    public String network() {
        return "container:" + name;
    }

    @Override
    public Program prepare(LaunchSpec launch) {
        return new Exec(launch, settings.user(), TALK);
    }

    @Override
    public Program prepareToRun(LaunchSpec launch) {
        return new Exec(launch, settings.user(), RUN_TO_END);
    }

    /** The same container, with commands run as another user, or as the image's if it is empty. Closing it does nothing. */
    public Environment as(String user) {
        return new Environment() {
            @Override
            public Program prepare(LaunchSpec launch) {
                return new Exec(launch, user, TALK);
            }

            @Override
            public Program prepareToRun(LaunchSpec launch) {
                return new Exec(launch, user, RUN_TO_END);
            }

            @Override
            public void copyIn(Path host, Path inside) throws IOException {
                Container.this.copyIn(host, inside);
            }

            @Override
            public void copyOut(Path inside, Path host) throws IOException {
                Container.this.copyOut(inside, host);
            }

            @Override
            public void close() {}
        };
    }

    private final class Exec implements Program {
        private final String mark = UUID.randomUUID().toString();
        private final LaunchSpec inside;
        private final String user;
        private final String starter;
        private volatile boolean exited;

        Exec(LaunchSpec inside, String user, String starter) {
            this.starter = starter;
            this.inside = inside;
            this.user = user;
        }

        private List<String> exec(List<String> options, String script, List<String> arguments) {
            List<String> as = user.isEmpty() ? List.of() : List.of("--user=" + user);
            return Stream.of(List.of("exec"), as, options, List.of(name, "sh", "-c", script, "sh"), arguments)
                    .flatMap(List::stream)
                    .toList();
        }

        @Override
        public LaunchSpec launch() {
            Map<String, String> variables = new TreeMap<>(settings.variables());
            variables.putAll(inside.environment());
            List<String> options = List.of(
                    "--interactive", "--workdir=" + inside.folder(), "--env=" + EXPORTS, "--env=" + MARK + "=" + mark);
            return engine.launch(
                    exec(options, starter, inside.argv()), Map.of(EXPORTS, ExitCommand.exports(variables)));
        }

        @Override
        public Optional<String> ended(int exit, String stderr) throws IOException {
            exited = true;
            if (exit != 0 && stderr.strip().equals(mark)) {
                throw SandboxException.missing("the container", inside.argv().get(0));
            }
            // The engine's failures have statuses that a program may have too, so the engine is tried again.
            if (exit >= ENGINE_FAILED || (exit != 0 && stderr.startsWith("Error"))) {
                String events = "cat /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; true";
                Matcher kills = MEMORY_KILLS.matcher(call(events, List.of()));
                if (kills.find() && moreMemoryKills(Long.parseLong(kills.group(1))) && exit == KILLED) {
                    return Optional.of("passed the container's " + (settings.memoryBytes() >> 20) + " MiB of memory");
                }
            }
            return Optional.empty();
        }

        private String call(String script, List<String> arguments) throws IOException {
            return engine.call(
                    engine.patience(),
                    exec(List.of("--workdir=/"), script, arguments).toArray(String[]::new));
        }

        @Override
        public void close() {
            if (!exited && !closed.get()) {
                exited = true;
                try {
                    call(KILL, List.of(MARK + "=" + mark));
                } catch (IOException unreachable) {
                    // A command that cannot be stopped must not go on working.
                    Container.this.close();
                }
            }
        }
    }

    private synchronized boolean moreMemoryKills(long now) {
        boolean more = now > memoryKills;
        memoryKills = now;
        return more;
    }

    @Override
    public void copyIn(Path host, Path inside) throws IOException {
        String from = host.toAbsolutePath() + (Files.isDirectory(host) ? "/." : "");
        engine.call(ContainerEngine.TRANSFER_TIME, "cp", from, name + ":" + inside);
    }

    @Override
    public void copyOut(Path inside, Path host) throws IOException {
        engine.call(
                ContainerEngine.TRANSFER_TIME,
                "cp",
                name + ":" + inside + "/.",
                host.toAbsolutePath().toString());
    }

    /** Runs a quick shell script for Study's own ends. Throws unless it succeeds. */
    public void runAsRoot(String script) throws IOException {
        runAsRoot(script, new byte[0], engine.patience());
    }

    void runAsRoot(String script, byte[] input, Duration time) throws IOException {
        ProcessResult result = as(ROOT).run(
                        new LaunchSpec(List.of("sh", "-c", script), Path.of("/"), Map.of()),
                        input,
                        ProcessRunner.DISCARD,
                        time)
                .result();
        if (result.ending() == ProcessResult.Ending.TIMED_OUT) {
            throw engine.hung("exec", time);
        }
        if (!result.succeeded()) {
            throw new IOException("a command that prepares the container " + result.describe());
        }
    }

    /** Removes it, with all its processes. If the engine will not, that is tried again when Study ends. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try (client) {
            boolean held = client.await(Duration.ZERO).isEmpty();
            if (held) {
                client.stdin().close();
            }
            // At the end of its input, read gives 1, and the engine then removes the container.
            if (!held || client.await(Duration.ofSeconds(10)).orElse(-1) != 1) {
                engine.call(engine.patience(), "rm", "--force", "--volumes", name);
            }
            removal.cancel();
        } catch (IOException e) {
            System.getLogger(Container.class.getName()).log(System.Logger.Level.DEBUG, "could not remove " + name, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
