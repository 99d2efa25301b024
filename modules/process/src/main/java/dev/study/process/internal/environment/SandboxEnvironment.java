package dev.study.process.internal.environment;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.sandbox.Sandbox;
import dev.study.process.internal.sandbox.SandboxSupervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Runs each program under bubblewrap. Its writable folders must have the same paths inside as on the host. */
public record SandboxEnvironment(Sandbox sandbox) implements Environment {
    @Override
    public Program prepare(LaunchSpec launch) throws IOException {
        return new Confined(sandbox.confine(launch));
    }

    private record Confined(SandboxSupervisor supervisor) implements Program {
        @Override
        public LaunchSpec launch() {
            return supervisor.launch();
        }

        @Override
        public ChildProcess start() throws IOException {
            return supervisor.start((bytes, length) -> {});
        }

        @Override
        public Optional<String> ended(int exit, String stderr) throws IOException {
            supervisor.requireStarted(stderr);
            return supervisor.finalCap().map(supervisor::describe);
        }

        @Override
        public void close() {
            supervisor.close();
        }
    }

    @Override
    public void copyIn(Path host, Path inside) throws IOException {
        HostEnvironment.copy(host, inside);
    }

    @Override
    public void copyOut(Path inside, Path host) throws IOException {
        HostEnvironment.copy(inside, host);
    }

    @Override
    public void close() {}
}
