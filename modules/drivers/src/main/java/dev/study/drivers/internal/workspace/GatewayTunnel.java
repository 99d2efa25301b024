package dev.study.drivers.internal.workspace;

import dev.study.process.internal.sandbox.SandboxPortRelay;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.IOException;
import java.net.URI;

/** One trial's tunnel to the gateway, which has the same address inside its environment as outside. */
public record GatewayTunnel(UnixSocketFile socket, SandboxPortRelay relay) implements AutoCloseable {
    static GatewayTunnel to(String gateway) throws IOException {
        UnixSocketFile socket = UnixSocketFile.create();
        try {
            return new GatewayTunnel(
                    socket, SandboxPortRelay.outOf(socket, URI.create(gateway).getPort()));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (socket) {
            relay.close();
        }
    }
}
