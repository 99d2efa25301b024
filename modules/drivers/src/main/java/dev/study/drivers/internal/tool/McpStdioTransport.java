package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.ProcessResult;
import dev.study.spi.internal.Text;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * An MCP transport over the standard streams of a child process that Study starts. The SDK's own transport starts the
 * server itself, with all of Study's variables, and stops only that one process.
 */
final class McpStdioTransport implements McpClientTransport, McpLink {
    private static final Duration TO_END = Duration.ofMillis(500);

    private final CompletableFuture<Long> ended = new CompletableFuture<>();

    /** The requests without a greeting that await their answers, by id. */
    private final Map<String, CompletableFuture<JsonRpc.JSONRPCMessage>> pending = new ConcurrentHashMap<>();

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
    public McpClientTransport withGreeting() {
        return this;
    }

    /** It shares the reader that the greeting started. */
    @Override
    public io.modelcontextprotocol.modern.client.transport.McpClientTransport withoutGreeting() {
        return request -> Flux.defer(() -> {
            String id = String.valueOf(request.message().id());
            var answer = new CompletableFuture<JsonRpc.JSONRPCMessage>();
            pending.put(id, answer);
            writer.execute(() -> write(request.message()));
            return Mono.fromFuture(answer).doFinally(signal -> pending.remove(id));
        });
    }

    private boolean answersPending(String line) {
        try {
            return !pending.isEmpty()
                    && JsonRpc.deserializeMessage(MAPPER, line) instanceof JsonRpc.JSONRPCResponse response
                    && Optional.ofNullable(pending.get(String.valueOf(response.id())))
                            .map(answer -> answer.complete(response))
                            .orElse(false);
        } catch (IOException | RuntimeException notAMessage) {
            return false;
        }
    }

    @Override
    public CompletableFuture<Long> ended() {
        return ended;
    }

    @Override
    public String ending() {
        if (ended.join() > 0) {
            return "sent a message of more than " + Text.count(ended.join() - 1, "byte");
        }
        OptionalInt exit = child.await(TO_END);
        child.close();
        return exit.isEmpty()
                ? "closed its output"
                : new ProcessResult(ProcessResult.Ending.EXITED, exit.getAsInt(), new byte[0], 0, child.stderr())
                        .describe();
    }

    /** Closes the server's input, and gives it a moment to write what it holds, since the trial's files are kept next. */
    @Override
    public void end() {
        try (child) {
            writer.execute(this::closeInput);
            writer.shutdown();
            child.await(TO_END);
        }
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
                    String text = line.toString(UTF_8);
                    if (!answersPending(text)) {
                        parse(text).ifPresent(receiver);
                    }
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

    private void write(Object message) {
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

    /** A client whose greeting was refused closes its transport, which the other client still needs. */
    @Override
    public Mono<Void> closeGracefully() {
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
