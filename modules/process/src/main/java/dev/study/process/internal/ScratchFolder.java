package dev.study.process.internal;

import dev.study.core.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A new empty working folder, with a {@code HOME} and a {@code TMPDIR} beside it. Closing removes all three. */
public final class ScratchFolder implements AutoCloseable {
    private final ProcessTable.Moment created = ProcessTable.Moment.now();
    private final Path root;

    private ScratchFolder(Path root) {
        this.root = root;
    }

    public static ScratchFolder create() throws IOException {
        var scratch = new ScratchFolder(folder());
        for (Path folder : List.of(scratch.work(), scratch.home(), scratch.temporary())) {
            Files.createDirectory(folder);
        }
        return scratch;
    }

    /** A folder alone, for files that no process is given as its own. {@link #remove} it afterwards. */
    public static Path folder() throws IOException {
        return Files.createTempDirectory(CleanupWatchdog.root(), "");
    }

    public Path work() {
        return root.resolve("work");
    }

    public Path home() {
        return root.resolve("home");
    }

    public Path temporary() {
        return root.resolve("tmp");
    }

    /** What every child gets: the {@code PATH}, locale and opt-outs of {@code parent}, and these folders. The caller may add to it. */
    public Map<String, String> environment(Map<String, String> parent) {
        Map<String, String> environment = new HashMap<>(parent);
        environment
                .keySet()
                .removeIf(name -> !name.equals("LANG") && !name.equals("LANGUAGE") && !name.startsWith("LC_"));
        environment.putAll(TelemetryOptOuts.in(parent));
        environment.put("PATH", ExecutableFinder.searchPath(parent));
        environment.put("HOME", home().toString());
        environment.put("TMPDIR", temporary().toString());
        return environment;
    }

    /**
     * Kills every process that was given this {@code HOME} or {@code TMPDIR}. That is how a daemon is known once it has
     * left both its parent and its session.
     *
     * @return whether they are all gone
     */
    public boolean stopProcesses() {
        List<String> variables = List.of("HOME=" + home(), "TMPDIR=" + temporary());
        return ProcessKiller.all(() -> ProcessTable.withDescendants(
                ProcessTable.since(created), entry -> ProcessTable.hasAny(entry.pid(), variables)));
    }

    @Override
    public void close() {
        stopProcesses();
        remove(root);
    }

    public static void remove(Path folder) {
        try {
            DurableFiles.delete(folder);
        } catch (IOException e) {
            // It is no reason to lose finished work, and the watchdog tries again when the JVM ends.
            System.getLogger(ScratchFolder.class.getName())
                    .log(System.Logger.Level.DEBUG, "could not remove " + folder, e);
        }
    }
}
