package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.process.internal.DeclaredCommand;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.CredentialFiles;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.process.internal.environment.Environment;
import dev.study.process.internal.environment.SandboxEnvironment;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Builds the sandbox for an arm's processes, from its {@code sandbox: true} and {@code runtime}. */
final class ArmSandbox implements ArmEnvironment {
    private final Node arm;
    private final StudyDeclaration declaration;
    private final SandboxToolchain toolchain;
    private final Set<Path> named = new LinkedHashSet<>();
    private final List<Path> inPlace = new ArrayList<>();
    private final List<Path> results = new CopyOnWriteArrayList<>();
    private @Nullable Sandbox sandbox;

    ArmSandbox(Node arm, StudyDeclaration declaration) {
        this.arm = arm;
        this.declaration = declaration;
        toolchain = SandboxToolchain.read(arm.get("runtime"), declaration.environment())
                .required();
        SandboxPreflight.problem(true)
                .ifPresent(why -> arm.get("sandbox").problem(why, "study doctor says what this machine has"));
    }

    @Override
    public boolean confines() {
        return true;
    }

    @Override
    public DeclaredCommand command(Node node, Map<String, String> lookup, boolean filledFolder) {
        DeclaredCommand argv = DeclaredCommand.read(node, lookup, filledFolder);
        argv.paths().forEach(this::show);
        showImported(node, argv.modules());
        return argv;
    }

    @Override
    public Map<String, String> variables() {
        return toolchain.environment();
    }

    @Override
    public ObjectNode definition() {
        return Json.object().put("sandbox", true).set("runtime", toolchain.definition());
    }

    @Override
    public Opened open(ScratchFolder scratch, TrialContext trial, Optional<GatewayTunnel> gateway) throws IOException {
        Sandbox around = around(scratch);
        var environment = new SandboxEnvironment(
                gateway.map(tunnel -> around.reach(tunnel.relay().port(), tunnel.socket()))
                        .orElse(around));
        return () -> environment;
    }

    @Override
    public Environment outsideTrial(ScratchFolder scratch) throws IOException {
        return new SandboxEnvironment(around(scratch));
    }

    @Override
    public void show(Path path) {
        named.add(path.toAbsolutePath());
    }

    /** Shows the modules that its script imports. To import one of grading's files is not enough to be shown it. */
    private void showImported(Node command, List<Path> modules) {
        try {
            var mounts = new SandboxMounts(declaration, named, toolchain.paths());
            for (Path module : modules) {
                if (mounts.withholds(module)) {
                    String name = Text.quote(FileTreeSnapshot.name(arm.textOf(""), module));
                    command.problem(
                            "this sandboxed arm imports " + name + ", which grading reads too",
                            "give the arm a module of its own; only if that one holds no answers, add runtime: {readPaths: ["
                                    + name + "]}");
                } else if (!CredentialFiles.heldBy(module)) {
                    show(module);
                }
            }
        } catch (IOException e) {
            command.problem("what it imports cannot be read: " + Text.reason(e), "check the files' permissions");
        }
    }

    @Override
    public void showInPlace(Path path) {
        inPlace.add(path);
    }

    /** Hides the result that is being written, and those beside it. */
    @Override
    public void start(Driver.RunContext run) {
        Path result = run.result();
        Path beside = requireNonNull(result.toAbsolutePath().normalize().getParent());
        results.add(result.toAbsolutePath());
        try {
            results.addAll(beside.endsWith("study-results") ? List.of(beside) : GeneratedFiles.within(beside));
        } catch (IOException absentOrUnreadable) {
            // The arm cannot look into it either.
        }
    }

    /** For the processes that work in {@code scratch}. */
    private Sandbox around(ScratchFolder scratch) throws IOException {
        Sandbox around = shared().write(scratch.work()).write(scratch.home()).write(scratch.temporary());
        for (Path result : results) {
            around = around.hide(result);
        }
        return around;
    }

    private synchronized Sandbox shared() throws IOException {
        if (sandbox == null) {
            Sandbox base = Sandbox.create().with(toolchain).loopback();
            for (Path path : inPlace) {
                base = base.readFixed(path);
            }
            sandbox = new SandboxMounts(declaration, named, toolchain.paths()).addTo(base, roots());
        }
        return sandbox;
    }

    private List<Node> roots() {
        return CodeCapturer.entries(declaration.root(), arm);
    }
}
