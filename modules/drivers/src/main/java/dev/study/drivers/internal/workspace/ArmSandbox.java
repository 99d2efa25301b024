package dev.study.drivers.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.drivers.internal.closure.CodeCapturer;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.CredentialFiles;
import dev.study.process.internal.capture.FileTreeSnapshot;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.process.internal.sandbox.SandboxToolchain;
import dev.study.process.internal.sandbox.UnixSocketFile;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Builds the sandbox for an arm's processes, from its {@code sandbox: true} and {@code runtime}. */
final class ArmSandbox {
    private final Node arm;
    private final StudyDeclaration declaration;
    private final SandboxToolchain toolchain;
    private final Set<Path> named = new LinkedHashSet<>();
    private final List<Path> inPlace = new ArrayList<>();
    private final List<Path> results = new CopyOnWriteArrayList<>();
    private @Nullable Sandbox sandbox;

    private ArmSandbox(Node arm, StudyDeclaration declaration) {
        this.arm = arm;
        this.declaration = declaration;
        toolchain = SandboxToolchain.read(arm.get("runtime"), declaration.environment())
                .required();
        SandboxPreflight.problem(true)
                .ifPresent(why -> arm.get("sandbox").problem(why, "study doctor says what this machine has"));
    }

    static Optional<ArmSandbox> read(Node arm, StudyDeclaration declaration) {
        if (!arm.get("sandbox").flag(false)) {
            if (arm.has("runtime")) {
                arm.get("runtime")
                        .problem("runtime says what a sandbox may see, and this arm has none", "add sandbox: true");
            }
            return Optional.empty();
        }
        if (arm.has("model")) {
            arm.get("sandbox")
                    .problem(
                            "sandbox: true is not supported for a model's tools",
                            "it confines command, worker and java arms");
            return Optional.empty();
        }
        return Optional.of(new ArmSandbox(arm, declaration));
    }

    SandboxToolchain toolchain() {
        return toolchain;
    }

    /** Shows something that the arm names. Call it before its first process. */
    void show(Path path) {
        named.add(path.toAbsolutePath());
    }

    /** Shows the modules that its script imports. To import one of grading's files is not enough to be shown it. */
    void showImported(Node command, List<Path> modules) {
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

    void showInPlace(Path path) {
        inPlace.add(path);
    }

    /** Hides the result that is being written, and those beside it. */
    void hideResult(Path result) {
        Path beside = requireNonNull(result.toAbsolutePath().normalize().getParent());
        results.add(result.toAbsolutePath());
        try {
            results.addAll(beside.endsWith("study-results") ? List.of(beside) : GeneratedFiles.within(beside));
        } catch (IOException absentOrUnreadable) {
            // The arm cannot look into it either.
        }
    }

    /** For the processes that work in {@code scratch}. */
    Sandbox around(ScratchFolder scratch) throws IOException {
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

    /** One trial's tunnel to the gateway, which has the same address inside the sandbox as outside. */
    record GatewayTunnel(UnixSocketFile socket, SandboxPortRelay relay) implements AutoCloseable {
        static GatewayTunnel to(String gateway) throws IOException {
            UnixSocketFile socket = UnixSocketFile.create();
            try {
                return new GatewayTunnel(
                        socket,
                        SandboxPortRelay.outOf(socket, URI.create(gateway).getPort()));
            } catch (IOException e) {
                socket.close();
                throw e;
            }
        }

        Sandbox from(Sandbox sandbox) {
            return sandbox.reach(relay.port(), socket);
        }

        @Override
        public void close() {
            try (socket) {
                relay.close();
            }
        }
    }
}
