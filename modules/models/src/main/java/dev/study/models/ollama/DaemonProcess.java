package dev.study.models.ollama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.study.models.ollama.OllamaException.Code;
import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ScratchFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The process of a launched Ollama daemon, with its model runners. */
final class DaemonProcess {
    private static final int LAST_WORDS = 300;

    private final ScratchFolder scratch;
    private final ChildProcess child;
    private final ListeningLineWatcher announcement;

    private DaemonProcess(ScratchFolder scratch, ChildProcess child, ListeningLineWatcher announcement) {
        this.scratch = scratch;
        this.child = child;
        this.announcement = announcement;
    }

    /** Watches the log for the line that only the process which holds the port writes. */
    private static final class ListeningLineWatcher {
        private final Pattern line;
        private String carried = "";
        volatile boolean seen;

        ListeningLineWatcher(int port) {
            line = Pattern.compile("Listening on 127\\.0\\.0\\.1:" + port + "\\D");
        }

        void read(byte[] bytes, int length) {
            if (!seen) {
                String text = carried + new String(bytes, 0, length, ISO_8859_1);
                seen = line.matcher(text).find();
                carried = text.substring(
                        Math.max(0, text.length() - line.pattern().length()));
            }
        }
    }

    static DaemonProcess launch(DaemonSettings settings) {
        if (bind(settings.port) == 0) {
            throw new OllamaException(
                    Code.OCCUPIED,
                    "port " + settings.port
                            + " is in use, and Study talks only to a daemon that it started: choose another");
        }
        Path executable = requireNonNull(settings.executable);
        List<String> argv = Stream.concat(Stream.of(executable.toString()), settings.arguments.stream())
                .toList();
        ScratchFolder scratch = null;
        try {
            DaemonExecutableCheck.requireProgram(executable);
            scratch = ScratchFolder.create();
            var announcement = new ListeningLineWatcher(settings.port);
            ChildProcess child = ChildProcess.start(
                    new LaunchSpec(argv, settings.folder, environment(settings, scratch)), announcement::read);
            child.discardStdout();
            return new DaemonProcess(scratch, child, announcement);
        } catch (IOException e) {
            Optional.ofNullable(scratch).ifPresent(ScratchFolder::close);
            throw new OllamaException(Code.SPAWN, "cannot launch " + executable + ": " + Text.reason(e));
        }
    }

    /** The loopback port, if it could be listened on just now, else 0. Given 0, the system picks one. */
    static int bind(int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress("127.0.0.1", port));
            return socket.getLocalPort();
        } catch (IOException inUse) {
            return 0;
        }
    }

    private static Map<String, String> environment(DaemonSettings settings, ScratchFolder scratch) {
        Map<String, String> environment = new HashMap<>(settings.inherited);
        // Ollama's own settings change its answers, so it gets only those that are declared.
        environment.keySet().removeIf(name -> name.toUpperCase(Locale.ROOT).startsWith("OLLAMA_"));
        environment.putAll(scratch.environment(settings.inherited));
        settings.environment.forEach((name, value) -> environment.compute(name, (unused, old) -> value.orElse(null)));
        Map<String, String> ours = Map.of(
                "OLLAMA_HOST",
                "127.0.0.1:" + settings.port,
                "OLLAMA_MODELS",
                String.valueOf(settings.store),
                "OLLAMA_NOPRUNE",
                "1",
                "OLLAMA_NO_CLOUD",
                "1");
        environment.keySet().removeIf(name -> ours.containsKey(name.toUpperCase(Locale.ROOT)));
        environment.putAll(ours);
        return environment;
    }

    long pid() {
        return child.pid();
    }

    /** Waits for the announcement, then for the first answer, which comes only after Ollama has looked for its GPUs. */
    JsonNode awaitVersion(OllamaMetadataClient calls, Duration readiness) {
        while (!announcement.seen) {
            calls.pause(10);
        }
        return calls.get(OllamaMetadataChecks.VERSION, readiness);
    }

    /** A guard for the start, which also throws once {@code readiness} is over. */
    Runnable within(Duration readiness, Runnable guard) {
        long began = System.nanoTime();
        return () -> {
            guard.run();
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(readiness) > 0) {
                throw new OllamaException(
                        Code.READINESS,
                        "the daemon %s within %d ms%s"
                                .formatted(
                                        announcement.seen ? "was not verified" : "did not say that it is listening",
                                        readiness.toMillis(),
                                        lastWords()));
            }
        };
    }

    /** Throws if the daemon has ended, or ends within {@code wait}. */
    void requireAlive(Duration wait) {
        OptionalInt exit = child.await(wait);
        if (exit.isPresent()) {
            child.close();
            throw child.neverRan()
                    ? new OllamaException(Code.SPAWN, "the system could not run the daemon" + lastWords())
                    : new OllamaException(
                            Code.OWNER, "the daemon ended with exit status " + exit.getAsInt() + lastWords());
        }
    }

    private String lastWords() {
        String log = child.stderr().strip();
        String last = log.substring(log.lastIndexOf('\n') + 1);
        return last.isEmpty() ? "" : "; the last line of its log: " + Text.line(Text.shorten(last, LAST_WORDS));
    }

    /** Asks the daemon to end, then kills what is left of its tree with {@code kill}. Throws unless all of it is gone. */
    void stop(DaemonSettings settings, Predicate<ChildProcess> kill) {
        try (scratch) {
            List<ProcessHandle> runners = settings.drain.isZero()
                    ? List.of()
                    : ProcessHandle.of(pid()).stream()
                            .flatMap(ProcessHandle::descendants)
                            .toList();
            child.terminate();
            child.await(settings.grace);
            CompletableFuture.allOf(runners.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, TimeUnit.MILLISECONDS.convert(settings.drain), TimeUnit.MILLISECONDS)
                    .join();
            boolean tree = kill.test(child);
            if (!scratch.stopProcesses() || !tree) {
                throw new OllamaException(
                        Code.CLEANUP, "the daemon (process " + pid() + ") or one of its runners could not be stopped");
            }
        }
    }
}
