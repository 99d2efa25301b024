package dev.study.process.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.process.internal.LaunchSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class NetworkTest extends SandboxCase {
    private static LaunchSpec call(int... ports) {
        return python("""
                import socket
                for port in %s:
                    try: print(socket.create_connection(("127.0.0.1", port), 30).recv(99).decode())
                    except OSError: print("unreachable")
                """.formatted(Arrays.toString(ports)));
    }

    private static ServerSocket listener(String answer) throws IOException {
        var listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        SandboxDaemonThreads.run(() -> {
            while (true) {
                try (Socket caller = listener.accept()) {
                    caller.getOutputStream().write(answer.getBytes(UTF_8));
                } catch (IOException closed) {
                    return;
                }
            }
        });
        return listener;
    }

    @Test
    void hasALoopbackOnlyWhenGivenOne() throws IOException {
        LaunchSpec launch = python(
                "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())");

        assertThat(run(Sandbox.create(), launch).succeeded()).isFalse();
        assertThat(run(Sandbox.create().loopback(), launch).succeeded()).isTrue();
    }

    @Test
    void reachesTheDeclaredPortOfTheHostAndNoOther() throws IOException {
        try (ServerSocket declared = listener("declared");
                ServerSocket other = listener("other");
                UnixSocketFile socket = UnixSocketFile.create();
                SandboxPortRelay relay = SandboxPortRelay.outOf(socket, declared.getLocalPort())) {
            LaunchSpec launch = call(relay.port(), other.getLocalPort());
            Sandbox linked = Sandbox.create().reach(relay.port(), socket);

            assertThat(printed(Sandbox.create(), launch)).isEqualTo("unreachable\nunreachable");
            assertThat(printed(Sandbox.create().loopback(), launch)).isEqualTo("unreachable\nunreachable");
            assertThat(printed(linked, launch)).isEqualTo("declared\nunreachable");
            assertThat(printed(linked, shell("cat /proc/[0-9]*/comm; find /tmp -type s")))
                    .doesNotContain("socat", "socket");
            assertThat(linked.conditions().reaches()).containsExactly(relay.port());
        }
    }

    @Test
    void aServiceAnswersTheHostAndALinkedSandboxAcrossARestart() throws IOException {
        try (UnixSocketFile socket = UnixSocketFile.create();
                SandboxPortRelay relay = SandboxPortRelay.into(socket)) {
            for (String answer : List.of("first", "second")) {
                LaunchSpec service = python("""
                        import socket
                        server = socket.create_server(("127.0.0.1", 8080)); print("up", flush=True)
                        while True:
                            with server.accept()[0] as caller: caller.sendall(b"%s")
                        """.formatted(answer));
                try (SandboxedService confined =
                        Sandbox.create().serve(8080, socket).start(service)) {
                    while (confined.stdout().isEmpty()) {
                        assertThat(confined.await(Duration.ofMillis(10)))
                                .as(confined.stderr())
                                .isEmpty();
                    }
                    try (var caller = new Socket(InetAddress.getLoopbackAddress(), relay.port())) {
                        assertThat(caller.getInputStream().readAllBytes())
                                .asString(UTF_8)
                                .isEqualTo(answer);
                    }
                    assertThat(printed(Sandbox.create().reach(9001, socket), call(9001, 8080)))
                            .isEqualTo(answer + "\nunreachable");
                }
            }
        }
    }
}
