package dev.study.process.internal.sandbox;

import dev.study.process.internal.ChildProcess;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/** Starts and stops one long-lived program where it is confined: in a sandbox, or in a container. */
public interface ServiceControl extends AutoCloseable {
    ChildProcess start(ObjIntConsumer<byte[]> onStderr) throws IOException;

    /** Whether the program itself has been reached. */
    boolean started();

    /** Throws unless it has. */
    void requireStarted(String stderr) throws SandboxException;

    /** The cap that stopped the program, if one has. */
    Optional<SandboxResource> cap();

    /** Has it killed for passing a cap. */
    void stop(SandboxResource passed);

    /** The lines of the kernel's tables of its TCP sockets. Study does not see those of a container. */
    default List<String> sockets() {
        return List.of();
    }

    /** Sends it SIGTERM. */
    void terminate();

    /** Kills all that runs there. */
    @Override
    void close();
}
