package dev.study.process.internal.container;

import dev.study.process.internal.ExitCommand;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** An image of a container's files as they were, without what is mounted. It is removed when closed, or when Study ends. */
public final class ContainerSnapshot implements AutoCloseable {
    private final Container source;
    private final String name = "localhost/study-snapshot:" + UUID.randomUUID();
    private final ExitCommand removal;

    public ContainerSnapshot(Container source) throws IOException {
        this.source = source;
        removal = ExitCommand.register(source.engine().launch(List.of("rmi", "--force", "--no-prune", name)));
        // While a file grows, podman silently leaves out those after it, so no process may run.
        try {
            commit(true);
        } catch (IOException cannotPause) {
            // An ordinary user under cgroups v1 cannot pause a container.
            signalAll("STOP");
            try {
                commit(false);
            } finally {
                signalAll("CONT");
            }
        }
    }

    private void commit(boolean pause) throws IOException {
        source.engine().call(ContainerEngine.TRANSFER_TIME, "commit", "--pause=" + pause, source.name(), name);
    }

    private void signalAll(String signal) throws IOException {
        ContainerEngine engine = source.engine();
        engine.call(
                engine.patience(),
                "exec",
                "--user=0",
                "--workdir=/",
                source.name(),
                "sh",
                "-c",
                "kill -" + signal + " -1");
    }

    public ContainerImage image() throws IOException {
        return source.engine().inspect(name);
    }

    /** Starts a container in which nothing runs, not even the entrypoint, which the agent could have edited. */
    public Container start(String network, String preparation) throws IOException {
        ContainerSettings was = source.settings();
        ContainerImage base = was.image();
        var image = new ContainerImage(name, base.digest(), base.workdir(), base.searchPath(), base.layers());
        return source.engine()
                .start(
                        new ContainerSettings(
                                image, was.cpus(), was.memoryBytes(), network, "", was.workdir(), Map.of(), false),
                        List.of(),
                        Optional.empty(),
                        preparation);
    }

    /** If the engine will not remove it, that is tried again when Study ends. */
    @Override
    public void close() {
        try {
            source.engine().call(source.engine().patience(), "rmi", "--no-prune", name);
            removal.cancel();
        } catch (IOException e) {
            System.getLogger(getClass().getName()).log(System.Logger.Level.DEBUG, "could not remove " + name, e);
        }
    }
}
