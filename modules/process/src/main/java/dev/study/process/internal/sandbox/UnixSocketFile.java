package dev.study.process.internal.sandbox;

import dev.study.process.internal.ScratchFolder;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/** The place of one Unix socket, in a folder that only Study and its relays reach. Closing removes it. */
public final class UnixSocketFile implements AutoCloseable {
    private final Path folder;

    private UnixSocketFile(Path folder) {
        this.folder = folder;
    }

    public static UnixSocketFile create() throws IOException {
        return new UnixSocketFile(ScratchFolder.folder());
    }

    public Path folder() {
        return folder;
    }

    public UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(folder().resolve("socket"));
    }

    /** Call it once the socket is bound. The sandbox's side may be another user; the folder keeps everyone else away. */
    public void admitSandbox() {
        address().getPath().toFile().setWritable(true, false);
    }

    @Override
    public void close() {
        ScratchFolder.remove(folder);
    }
}
