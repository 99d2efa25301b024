package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code study view} running in a project, until it is closed as by Ctrl-C. */
public final class Viewing implements AutoCloseable {
    /** The address that it printed. */
    public final URI url;

    private final CompletableFuture<Control> control = new CompletableFuture<>();
    private final CompletableFuture<Integer> exit;

    public record Reply(int status, String head, String body) {
        public JsonNode json() {
            assertThat(status).as(body).isEqualTo(200);
            return Json.parse(body);
        }
    }

    public Viewing(Project project, String... places) {
        var printed = new CompletableFuture<String>();
        var out = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                printed.complete(toString(UTF_8).strip());
            }
        };
        var terminal = new CommandContext(
                project.folder,
                project.environment,
                new PrintStream(out, false, UTF_8),
                new PrintStream(OutputStream.nullOutputStream(), false, UTF_8),
                false,
                (given, unused) -> {
                    control.complete(given);
                    return () -> {};
                });
        String[] arguments = Stream.concat(Stream.of("view"), Stream.of(places)).toArray(String[]::new);
        exit = CompletableFuture.supplyAsync(() -> Cli.run(terminal, arguments), work -> new Thread(work).start());
        url = URI.create(printed.join());
    }

    /** The key of the one result that it was started on. */
    public String key() {
        return url.getQuery().substring("id=".length());
    }

    public String host() {
        return "Host: " + url.getAuthority();
    }

    public Reply get(String route) {
        return send("GET " + url.getPath().replaceFirst("^(/\\w+/).*", "$1") + route, "", host());
    }

    public Reply post(String route, String form) {
        return send("POST " + url.resolve(route).getPath(), form, host(), "Origin: http://" + url.getAuthority());
    }

    /** By hand, since a client would not let the test choose Host or leave a path as it is. */
    public Reply send(String request, String body, String... headers) {
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            String text = "%s HTTP/1.1\r\n%s\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                    .formatted(request, String.join("\r\n", headers), body.length(), body);
            socket.getOutputStream().write(text.getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        control.join().drain();
        assertThat(exit.join()).isZero();
    }
}
