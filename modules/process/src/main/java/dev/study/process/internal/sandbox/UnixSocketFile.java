package dev.study.process.internal.sandbox;

import dev.study.process.internal.ScratchFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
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

    /** Has the sandbox that serves it lead its calls to another address of its loopback. It can do that once. */
    public void redirect(InetSocketAddress to) throws IOException {
        // Opened to read too, so that this does not wait for a sandbox that has ended.
        try (var pipe = new RandomAccessFile(folder.resolve("redirect").toFile(), "rw")) {
            String host = to.getAddress().getHostAddress();
            pipe.writeBytes(
                    (host.contains(":") ? "TCP6:[" + host + "]" : "TCP4:" + host) + ":" + to.getPort() + ",nodelay\n");
        }
    }

    @Override
    public void close() {
        ScratchFolder.remove(folder);
    }
}
