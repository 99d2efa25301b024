package dev.study.evaluator.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Turn;
import dev.study.process.internal.sandbox.UnixSocketFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves a turn's tools on a socket that only its sandbox reaches. The client sends a verb on one line. For {@code mcp},
 * JSON-RPC lines follow; for any other, the argument does, and the reply is an exit status on one line and then the text.
 */
final class TurnToolServer implements AutoCloseable {
    private static final int LONGEST = 8 << 20;
    private static final int MOST_CONNECTIONS = 16;
    private static final List<String> VERSIONS = List.of("2025-06-18", "2025-03-26", "2024-11-05");

    private final Turn turn;
    private final UnixSocketFile socket = UnixSocketFile.create();
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Set<SocketChannel> open = ConcurrentHashMap.newKeySet();
    private final Semaphore room = new Semaphore(MOST_CONNECTIONS);

    TurnToolServer(Turn turn) throws IOException {
        this.turn = turn;
        listener.bind(socket.address(), 128);
        socket.admitSandbox();
        background(this::accept);
    }

    UnixSocketFile socket() {
        return socket;
    }

    private static void background(Runnable work) {
        var thread = new Thread(work, "study-turn-tools");
        thread.setDaemon(true);
        thread.start();
    }

    private void accept() {
        try {
            while (true) {
                room.acquireUninterruptibly();
                SocketChannel caller = listener.accept();
                open.add(caller);
                background(() -> serve(caller));
            }
        } catch (IOException closed) {
            // The turn is over.
        }
    }

    private void serve(SocketChannel caller) {
        try (caller) {
            var in = new BufferedInputStream(Channels.newInputStream(caller));
            OutputStream out = Channels.newOutputStream(caller);
            String verb = line(in).orElse("");
            if (verb.equals("mcp")) {
                for (Optional<String> line = line(in); line.isPresent(); line = line(in)) {
                    Optional<JsonNode> reply =
                            line.filter(text -> !text.isBlank()).flatMap(text -> rpc(Json.parseOrMissing(text)));
                    if (reply.isPresent()) {
                        out.write((Json.string(reply.get()) + "\n").getBytes(UTF_8));
                    }
                }
            } else {
                String argument = new String(in.readNBytes(LONGEST), UTF_8);
                // A client that is still sending would not hear that it has sent too much.
                in.transferTo(OutputStream.nullOutputStream());
                TurnTools.Result result = call(verb, argument);
                out.write(((result.failed() ? "1\n" : "0\n") + result.text()).getBytes(UTF_8));
            }
        } catch (IOException gone) {
            // The client has left, or the turn is over.
        } finally {
            open.remove(caller);
            room.release();
        }
    }

    private static Optional<String> line(InputStream in) throws IOException {
        var line = new ByteArrayOutputStream();
        int next = in.read();
        for (; next >= 0 && next != '\n'; next = in.read()) {
            if (line.size() == LONGEST) {
                throw new IOException("the line is too long");
            }
            line.write(next);
        }
        return next < 0 && line.size() == 0 ? Optional.empty() : Optional.of(line.toString(UTF_8));
    }

    private TurnTools.Result call(String verb, String argument) {
        return switch (verb) {
            case "observe" -> TurnTools.observe(turn, Json.parseOrMissing(argument));
            case "check" -> TurnTools.check(turn, argument);
            default -> TurnTools.read(turn, argument.strip());
        };
    }

    /** Nothing answers a notification. */
    private Optional<JsonNode> rpc(JsonNode message) {
        if (message.isObject() && !(message.has("id") && message.has("method"))) {
            return Optional.empty();
        }
        ObjectNode reply = Json.object()
                .put("jsonrpc", "2.0")
                .set("id", message.has("id") ? message.path("id") : NullNode.getInstance());
        JsonNode parameters = message.path("params");
        switch (Json.text(message.path("method"))) {
            case "initialize" -> {
                String asked = Json.text(parameters.path("protocolVersion"));
                ObjectNode result = reply.putObject("result")
                        .put("protocolVersion", VERSIONS.contains(asked) ? asked : VERSIONS.get(0));
                result.putObject("capabilities").putObject("tools");
                result.putObject("serverInfo").put("name", "study").put("version", "1");
            }
            case "ping" -> reply.putObject("result");
            case "tools/list" -> {
                ArrayNode tools = reply.putObject("result").putArray("tools");
                TurnTools.offered(turn.phase(), false)
                        .forEach(tool -> tools.addObject()
                                .put("name", tool.name())
                                .put("description", tool.description())
                                .set("inputSchema", tool.parameters()));
            }
            case "tools/call" -> {
                TurnTools.Result result =
                        TurnTools.call(turn, Json.text(parameters.path("name")), parameters.path("arguments"));
                ArrayNode parts = reply.putObject("result")
                        .put("isError", result.failed())
                        .putArray("content");
                parts.addObject().put("type", "text").put("text", result.text());
                result.screenshot()
                        .ifPresent(image -> parts.addObject()
                                .put("type", "image")
                                .put("mimeType", image.mediaType())
                                .put("data", Base64.getEncoder().encodeToString(image.bytes())));
            }
            default ->
                reply.putObject("error")
                        .put("code", message.isObject() ? -32_601 : -32_700)
                        .put(
                                "message",
                                message.isObject() ? "there is no such method" : "a line must be one JSON object");
        }
        return Optional.of(reply);
    }

    @Override
    public void close() throws IOException {
        try (socket) {
            listener.close();
            for (SocketChannel caller : open) {
                caller.close();
            }
        }
    }
}
