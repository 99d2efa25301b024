package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ChildProcess;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * An MCP transport over the standard streams of a child process that Study starts. The SDK's own transport starts the
 * server itself, with all of Study's variables, and stops only that one process.
 */
final class McpStdioTransport implements McpClientTransport {
    private static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JsonMapper.shared());

    /** Completes when nothing more will be read: with 0, or with the bytes seen of a message that was too long. */
    final CompletableFuture<Long> ended = new CompletableFuture<>();

    private final ChildProcess child;
    private final long longestMessage;

    /** A server that does not read must block nobody but this thread. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor(McpStdioTransport::thread);

    McpStdioTransport(ChildProcess child, long longestMessage) {
        this.child = child;
        this.longestMessage = longestMessage;
    }

    private static Thread thread(Runnable work) {
        var thread = new Thread(work, "study-mcp");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
        thread(() -> read(message ->
                        handler.apply(Mono.just(message)).onErrorComplete().subscribe()))
                .start();
        return Mono.empty();
    }

    private void read(Consumer<JSONRPCMessage> receiver) {
        var line = new ByteArrayOutputStream();
        try (InputStream in = new BufferedInputStream(child.stdout())) {
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next == '\n') {
                    parse(line.toString(UTF_8)).ifPresent(receiver);
                    line.reset();
                } else if (line.size() < longestMessage) {
                    line.write(next);
                } else {
                    ended.complete(longestMessage + 1);
                    return;
                }
            }
        } catch (IOException closed) {
            // A pipe that was closed has ended.
        } finally {
            ended.complete(0L);
        }
    }

    /** Many servers print a banner or a log line between their messages. */
    private static Optional<JSONRPCMessage> parse(String line) {
        try {
            return Optional.of(McpSchema.deserializeJsonRpcMessage(MAPPER, line));
        } catch (IOException | RuntimeException notAMessage) {
            return Optional.empty();
        }
    }

    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
        return Mono.fromRunnable(() -> writer.execute(() -> write(message)));
    }

    private void write(JSONRPCMessage message) {
        try {
            child.stdin().write((MAPPER.writeValueAsString(message) + "\n").getBytes(UTF_8));
            child.stdin().flush();
        } catch (IOException gone) {
            // The reader learns of it too, and says so.
        }
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
        return MAPPER.convertValue(data, type);
    }

    /** Closes the server's input, which asks it to end. */
    @Override
    public Mono<Void> closeGracefully() {
        if (!writer.isShutdown()) {
            writer.execute(this::closeInput);
            writer.shutdown();
        }
        return Mono.empty();
    }

    private void closeInput() {
        try {
            child.stdin().close();
        } catch (IOException gone) {
            // It has ended already.
        }
    }
}
