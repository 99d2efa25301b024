package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.DurableFiles;
import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.process.internal.ProcessRunner;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.environment.HostEnvironment;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One trial's working folder, and the environment of its processes. Closing keeps what the arm asks for and removes the rest. */
public final class TrialFolder implements AutoCloseable {
    /** A fixed author and date give the same commit id in every trial, and a program may put that id in a prompt. */
    private static final Map<String, String> GIT_ENVIRONMENT = Map.of(
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "GIT_AUTHOR_DATE",
            "2000-01-01T00:00:00Z",
            "GIT_COMMITTER_DATE",
            "2000-01-01T00:00:00Z");

    private static final String GIT_CONFIG = """
            [user]
            \tname = Study
            \temail = study@localhost
            [gc]
            \tauto = 0
            """;

    private final ProcessArm arm;
    private final TrialContext trial;
    private final ScratchFolder scratch;
    private final ArmExtension.TrialBinding binding;

    /** Null until the folder is ready, since until then nothing in it is the arm's work. */
    private KeptFileSelector.@Nullable FolderSnapshot before;

    /** The folder before {@code setup}, if the arm has one. */
    private Optional<KeptFileSelector.FolderSnapshot> beforeSetup = Optional.empty();

    /** The host, until the study's own preparation there is done. */
    private ArmEnvironment.Opened place = HostEnvironment::new;

    private boolean entered;
    private Optional<GatewayTunnel> tunnel = Optional.empty();
    private final List<Started> started = new ArrayList<>();

    /** A program that runs until the folder is closed. */
    public record Started(Environment.Program program, ChildProcess process) {}

    private TrialFolder(ProcessArm arm, TrialContext trial, ScratchFolder scratch, ArmExtension.TrialBinding binding) {
        this.arm = arm;
        this.trial = trial;
        this.scratch = scratch;
        this.binding = binding;
    }

    static TrialFolder open(ProcessArm arm, TrialContext trial) {
        ArmExtension.TrialBinding binding = arm.extension.open(trial);
        Runnable undo = binding.close();
        try {
            var folder = new TrialFolder(arm, trial, ScratchFolder.create(), binding);
            undo = folder::close;
            folder.prepare();
            undo = () -> {};
            return folder;
        } catch (IOException e) {
            throw trial.fail(
                    Failure.of(Cause.INFRASTRUCTURE, "the trial's environment could not be made: " + Text.reason(e)));
        } finally {
            undo.run();
        }
    }

    private void prepare() throws IOException {
        if (arm.workspace.isPresent()) {
            Optional<String> edited = arm.workspace.get().copy(trial, scratch.work());
            if (edited.isPresent()) {
                throw arm.endSeries(trial, edited.get());
            }
            ExecutableFinder.awaitWritten();
        }
        if (arm.git.isPresent()) {
            String git = arm.git.get().toString();
            runGit(git, "-c", "init.defaultBranch=main", "init", "--quiet");
            Files.writeString(scratch.work().resolve(".git/config"), GIT_CONFIG, StandardOpenOption.APPEND);
            runGit(git, "add", "--all");
            runGit(git, "commit", "--quiet", "--allow-empty", "--message", "Start");
        }
        if (arm.setup.isPresent() || arm.environment.hasOwnFiles()) {
            beforeSetup = Optional.of(arm.keep.before(scratch.work()));
        }
        if (arm.environment.hasOwnFiles()) {
            enter();
        }
        arm.setup.ifPresent(argv -> prepareWith("setup", launch(argv, Map.of())));
        if (!entered) {
            enter();
        }
        fetchWork();
        before = arm.keep.before(scratch.work());
    }

    private void enter() throws IOException {
        String gateway = binding.values().get("gateway");
        if (gateway != null && arm.confined()) {
            tunnel = Optional.of(GatewayTunnel.to(gateway));
        }
        byEngine(() -> place = arm.environment.open(scratch, trial, tunnel));
        entered = true;
    }

    /** Makes the host's working folder what the environment's is, if files are to be kept from it. */
    private void fetchWork() throws IOException {
        if (arm.environment.hasOwnFiles() && arm.keep.keepsAny()) {
            DurableFiles.delete(scratch.work());
            byEngine(() -> environment().copyOut(inside(scratch.work()), Files.createDirectory(scratch.work())));
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    /** The time that a container's engine takes is not the arm's, so a slow one cannot make it miss a deadline. */
    private void byEngine(Work work) throws IOException {
        if (!arm.environment.hasOwnFiles()) {
            work.run();
            return;
        }
        try {
            trial.onHold(() -> {
                try {
                    work.run();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    public Environment environment() {
        return place.environment();
    }

    /** Where the trial's programs see a path of its scratch folder. */
    public Path inside(Path path) {
        return place.inside(path);
    }

    private void runGit(String... argv) {
        Map<String, String> environment = scratch.environment(Map.of());
        environment.putAll(GIT_ENVIRONMENT);
        prepareWith("git", new LaunchSpec(List.of(argv), scratch.work(), environment));
    }

    private void prepareWith(String name, LaunchSpec launch) {
        ProcessResult finished = run(name, launch, new byte[0], ProcessRunner.DISCARD);
        if (!finished.succeeded()) {
            throw trial.fail(Failure.of(Cause.INFRASTRUCTURE, name + " " + finished.describe()));
        }
    }

    /** How to start one of the arm's commands here, with {@code more} variables than the trial's own. */
    public LaunchSpec launch(DeclaredCommand argv, Map<String, String> more) {
        return launch(argv.render(this::value), more);
    }

    public LaunchSpec launch(List<String> argv, Map<String, String> more) {
        Map<String, String> variables = variables();
        variables.putAll(more);
        return new LaunchSpec(argv, inside(scratch.work()), variables);
    }

    /** For a caller that puts its command together itself. */
    public ProcessContext processContext() {
        return new ProcessContext(inside(scratch.work()), variables(), this::value, environment());
    }

    private Map<String, String> variables() {
        Map<String, String> supplied = new HashMap<>(entered ? arm.environment.variables() : Map.of());
        supplied.putAll(binding.environment());
        return place.variables(arm.variables.forTrial(trial, scratch, supplied, this::value));
    }

    private JsonNode value(String name) {
        String supplied = binding.values().get(name);
        return supplied != null ? StringNode.valueOf(supplied) : trial.field(name);
    }

    /** Runs a program until it ends or the trial fails. One that cannot be run fails the trial as infrastructure. */
    public ProcessResult run(String name, LaunchSpec launch, byte[] input, long mostOutput) {
        return run(name, launch, input, mostOutput, ProcessRunner.NO_DEADLINE);
    }

    /** The same, and stops the program after {@code time} without failing the trial. */
    public ProcessResult run(String name, LaunchSpec launch, byte[] input, long mostOutput, Duration time) {
        List<ModelCallContext.Subscription> subscriptions = new ArrayList<>();
        try {
            Environment.Ended ended = environment().run(launch, input, mostOutput, time, cancel -> {
                subscriptions.add(trial.onStop(cancel));
                subscriptions.add(trial.onAbort(cancel));
            });
            if (ended.limit().isPresent()) {
                Cause cause = before == null ? Cause.INFRASTRUCTURE : Cause.CAPACITY;
                throw trial.fail(Failure.of(cause, name + " " + ended.limit().get()));
            }
            return ended.result();
        } catch (IOException e) {
            throw trial.fail(Failure.of(Cause.INFRASTRUCTURE, name + " could not be run: " + Text.reason(e)));
        } finally {
            subscriptions.forEach(ModelCallContext.Subscription::close);
        }
    }

    /** Starts a program for the caller to talk to. */
    public Started start(LaunchSpec launch) throws IOException {
        Environment.Program program = environment().prepare(launch);
        try {
            var running = new Started(program, program.start());
            started.add(running);
            return running;
        } catch (IOException e) {
            program.close();
            throw e;
        }
    }

    /**
     * Call it when a goal's program has ended, before looking at how it ended: a provider's fault that made it crash
     * must be recorded as the trial's failure first.
     */
    public void goalDone() {
        binding.goalDone().run();
    }

    private FailureException environmentFailed(IOException e) {
        return trial.fail(Failure.of(Cause.INFRASTRUCTURE, "the trial's environment failed: " + Text.reason(e)));
    }

    /** Where a program may hand in evidence: writable in a sandbox too, and not among the files that are kept. */
    public Path evidenceFile() {
        return scratch.temporary().resolve("study-evidence.jsonl");
    }

    /** Writes a file for a program to read, beside the {@link #evidenceFile}, and gives the path at which it sees it. */
    public Path handOver(String name, byte[] content) {
        Path file = scratch.temporary().resolve(name);
        try {
            // Whatever a program left in its place may be a link that leads out of a sandbox.
            DurableFiles.delete(file);
            Files.createDirectories(scratch.temporary());
            Files.write(file, content, StandardOpenOption.CREATE_NEW);
            // A container's user may be anyone.
            Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                    .setPermissions(PosixFilePermissions.fromString("rw-r--r--"));
        } catch (IOException e) {
            throw environmentFailed(e);
        }
        return inside(file);
    }

    /** Whether the working folder is still there. A program can remove it. */
    public boolean exists() {
        return Files.isDirectory(scratch.work());
    }

    @Override
    public void close() {
        try (scratch) {
            try {
                leave();
            } finally {
                environment().close();
                for (Started each : started) {
                    each.process().close();
                    each.program().close();
                }
            }
            keep();
        } finally {
            tunnel.ifPresent(GatewayTunnel::close);
            binding.close().run();
        }
    }

    private void leave() {
        if (before == null || !arm.environment.hasOwnFiles()) {
            return;
        }
        tunnel.ifPresent(GatewayTunnel::close);
        try {
            fetchWork();
            byEngine(() -> {
                place.closing();
                environment().close();
            });
        } catch (IOException e) {
            throw environmentFailed(e);
        }
    }

    private void keep() {
        try {
            if (!scratch.stopProcesses()) {
                throw new IOException("a process that the trial started could not be stopped");
            }
            if (before != null) {
                arm.keep.store(trial, scratch.work(), beforeSetup.orElse(before), before);
            }
        } catch (IOException e) {
            Cause cause = e instanceof FolderListing.TooLargeException ? Cause.CAPACITY : Cause.INFRASTRUCTURE;
            throw trial.fail(Failure.of(cause, "the working folder could not be kept: " + Text.reason(e)));
        }
    }
}
