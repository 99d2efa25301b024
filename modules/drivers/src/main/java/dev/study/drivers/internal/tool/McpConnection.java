package dev.study.drivers.internal.tool;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.ProcessResult;
import dev.study.spi.internal.Text;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** The connection to one trial's MCP server. Only this class and {@link McpStdioTransport} load the SDK. */
final class McpConnection implements AutoCloseable {
    private static final Duration TO_START = Duration.ofMinutes(2);
    private static final Duration TO_END = Duration.ofMillis(500);

    /** The waits are timed here, so the SDK's own clocks must never run out. */
    private static final Duration NEVER = Duration.ofDays(3650);

    /** A list of tools has to fit however small the study's limit on bytes is. */
    private static final long LEAST_MESSAGE = 4L << 20;

    private static final long LARGEST_MESSAGE = 512L << 20;

    private final TrialContext trial;
    private final ChildProcess child;
    private final McpStdioTransport pipe;
    private final McpAsyncClient client;

    /** Why a request has no answer, in words that follow the server's name. */
    static final class UnansweredException extends Exception {
        UnansweredException(String why) {
            super(why);
        }
    }

    McpConnection(LaunchSpec launch, TrialContext trial) throws IOException {
        this.trial = trial;
        child = ChildProcess.start(launch);
        long limit = trial.bounds().nested().request().bytes();
        pipe = new McpStdioTransport(child, Math.min(Math.max(limit, LEAST_MESSAGE), LARGEST_MESSAGE));
        client = McpClient.async(pipe)
                .clientInfo(McpSchema.Implementation.builder("study", "1").build())
                .initializationTimeout(NEVER)
                .requestTimeout(NEVER)
                .build();
    }

    /** Greets the server, and gives its tools in its own order. */
    List<Chat.Tool> start() throws UnansweredException {
        await(client.initialize(), TO_START);
        return await(client.listTools(), TO_START).tools().stream()
                .map(tool -> new Chat.Tool(
                        tool.name(), requireNonNullElse(tool.description(), ""), Json.of(tool.inputSchema())))
                .toList();
    }

    RunnableTool tool(String name, Duration timeout) {
        return (arguments, room) -> {
            Map<String, Object> members = new LinkedHashMap<>();
            arguments.forEachEntry(members::put);
            var request =
                    McpSchema.CallToolRequest.builder(name).arguments(members).build();
            try {
                McpSchema.CallToolResult result = await(client.callTool(request), timeout);
                return new ToolOutcome(text(result), !Boolean.TRUE.equals(result.isError()));
            } catch (UnansweredException e) {
                long tooLong = pipe.ended.getNow(0L);
                if (tooLong > room) {
                    throw new RunnableTool.OversizedException(tooLong);
                }
                return ToolOutcome.error("the tool's server " + e.getMessage());
            }
        };
    }

    private static String text(McpSchema.CallToolResult result) {
        if (result.content().isEmpty() && result.structuredContent() != null) {
            return Json.string(result.structuredContent());
        }
        return result.content().stream().map(McpConnection::text).collect(Collectors.joining("\n"));
    }

    private static String text(McpSchema.Content part) {
        if (part instanceof McpSchema.TextContent plain) {
            return plain.text();
        }
        if (part instanceof McpSchema.EmbeddedResource embedded
                && embedded.resource() instanceof McpSchema.TextResourceContents contents) {
            return contents.text();
        }
        return part instanceof McpSchema.ResourceLink link ? link.uri() : "[" + part.type() + " left out]";
    }

    private <T> T await(Mono<T> request, Duration time) throws UnansweredException {
        CompletableFuture<T> answer = request.toFuture();
        var stopped = new CompletableFuture<Boolean>();
        ModelCallContext.Subscription subscription = trial.onStop(() -> stopped.complete(true));
        try (subscription) {
            CompletableFuture.anyOf(answer, pipe.ended, stopped)
                    .get(TimeUnit.NANOSECONDS.convert(time), TimeUnit.NANOSECONDS);
            if (answer.isDone()) {
                return Optional.ofNullable(answer.get())
                        .orElseThrow(() -> new UnansweredException("answered with no result"));
            }
            throw new UnansweredException(stopped.isDone() ? "was stopped" : ending());
        } catch (ExecutionException e) {
            throw new UnansweredException("failed: " + Text.reason(requireNonNullElse(e.getCause(), e)));
        } catch (TimeoutException e) {
            throw new UnansweredException("ran out of time");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnansweredException("was stopped");
        } finally {
            answer.cancel(false);
        }
    }

    private String ending() {
        if (pipe.ended.join() > 0) {
            return "sent a message of more than " + Text.count(pipe.ended.join() - 1, "byte");
        }
        OptionalInt exit = child.await(TO_END);
        child.close();
        return exit.isEmpty()
                ? "closed its output"
                : new ProcessResult(ProcessResult.Ending.EXITED, exit.getAsInt(), new byte[0], 0, child.stderr())
                        .describe();
    }

    /** The server gets a moment to write what it holds, since the trial's files are kept next. */
    @Override
    public void close() {
        try (child) {
            client.close();
            pipe.close();
            child.await(TO_END);
        }
    }
}
