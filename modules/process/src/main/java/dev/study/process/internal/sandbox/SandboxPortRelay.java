package dev.study.process.internal.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Forwards connections between a loopback port of the host and a sandbox's Unix socket. Closing ends its connections.
 */
public final class SandboxPortRelay implements AutoCloseable {
    private static final int MOST_CONNECTIONS = 256;

    private final ServerSocketChannel listener;
    private final SocketAddress target;
    private final int port;
    private final Set<SocketChannel> open = ConcurrentHashMap.newKeySet();

    private SandboxPortRelay(ServerSocketChannel listener, SocketAddress own, SocketAddress target) throws IOException {
        this.listener = listener;
        this.target = target;
        try {
            listener.bind(own, MOST_CONNECTIONS);
            port = ((InetSocketAddress) (target instanceof InetSocketAddress ? target : listener.getLocalAddress()))
                    .getPort();
        } catch (IOException e) {
            listener.close();
            throw e;
        }
        SandboxDaemonThreads.run(this::accept);
    }

    /** Listens on a free port of 127.0.0.1, for the sandbox that {@linkplain Sandbox#serve serves} a socket. */
    public static SandboxPortRelay into(UnixSocketFile socket) throws IOException {
        return new SandboxPortRelay(
                ServerSocketChannel.open(StandardProtocolFamily.INET), loopback(0), socket.address());
    }

    /** Leads the sandboxes that {@linkplain Sandbox#reach reach} a socket to a port of 127.0.0.1. Open it before they start. */
    public static SandboxPortRelay outOf(UnixSocketFile socket, int port) throws IOException {
        var relay = new SandboxPortRelay(
                ServerSocketChannel.open(StandardProtocolFamily.UNIX), socket.address(), loopback(port));
        socket.admitSandbox();
        return relay;
    }

    private static InetSocketAddress loopback(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    /** The host's port. */
    public int port() {
        return port;
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel caller = listener.accept();
                open.add(caller);
                if (open.size() > 2 * MOST_CONNECTIONS || !listener.isOpen()) {
                    drop(caller);
                } else {
                    SandboxDaemonThreads.run(() -> join(caller));
                }
            }
        } catch (IOException closed) {
            close();
        }
    }

    private void join(SocketChannel caller) {
        try {
            SocketChannel called = SocketChannel.open(target);
            open.add(called);
            var directions = new AtomicInteger(2);
            SandboxDaemonThreads.run(() -> pump(called, caller, directions));
            pump(caller, called, directions);
        } catch (IOException nobodyThere) {
            drop(caller);
        }
    }

    private void pump(SocketChannel from, SocketChannel to, AtomicInteger directions) {
        try {
            if (to.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
                to.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
            ByteBuffer buffer = ByteBuffer.allocate(16 << 10);
            while (from.read(buffer.clear()) >= 0) {
                buffer.flip();
                while (buffer.hasRemaining()) {
                    to.write(buffer);
                }
            }
            to.shutdownOutput();
        } catch (IOException broken) {
            directions.set(1);
        }
        if (directions.decrementAndGet() <= 0) {
            drop(from);
            drop(to);
        }
    }

    private void drop(SocketChannel channel) {
        open.remove(channel);
        closeQuietly(channel);
    }

    private static void closeQuietly(Closeable channel) {
        try {
            channel.close();
        } catch (IOException alreadyBroken) {
            // Nothing more can pass through it.
        }
    }

    @Override
    public void close() {
        closeQuietly(listener);
        open.forEach(this::drop);
    }
}
