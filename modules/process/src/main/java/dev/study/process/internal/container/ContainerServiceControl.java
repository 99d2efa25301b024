package dev.study.process.internal.container;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.sandbox.SandboxResource;
import dev.study.process.internal.sandbox.ServiceControl;
import java.io.IOException;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One service in a container of its own, which is removed with it. */
final class ContainerServiceControl implements ServiceControl {
    private final Container container;
    private final String user;
    private final LaunchSpec launch;
    private volatile @Nullable SandboxResource cap;

    ContainerServiceControl(Container container, String user, LaunchSpec launch) {
        this.container = container;
        this.user = user;
        // Through a shell, so that a missing program ends with words that say so.
        this.launch = new LaunchSpec(
                Stream.concat(Stream.of("sh", "-c", "exec \"$@\"", "sh"), launch.argv().stream())
                        .toList(),
                launch.folder(),
                launch.environment());
    }

    @Override
    public ChildProcess start(ObjIntConsumer<byte[]> onStderr) throws IOException {
        return ChildProcess.start(container.as(user).prepare(launch).launch(), onStderr);
    }

    @Override
    public boolean started() {
        return true;
    }

    @Override
    public void requireStarted(String stderr) {}

    @Override
    public Optional<SandboxResource> cap() {
        return Optional.ofNullable(cap);
    }

    @Override
    public void stop(SandboxResource passed) {
        cap = passed;
        container.close();
    }

    @Override
    public void terminate() {
        ContainerEngine engine = container.engine();
        try {
            engine.call(
                    engine.patience(), "exec", "--user=" + user, container.name(), "sh", "-c", "kill -s TERM -- -1");
        } catch (IOException e) {
            // It has ended, or closing will end it.
        }
    }

    @Override
    public void close() {
        container.close();
    }
}
