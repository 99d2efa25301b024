package dev.study.drivers.internal.tool;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.TrialContext;
import dev.study.models.chat.Chat;
import dev.study.process.internal.ChildProcess;
import dev.study.spi.internal.Text;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The connection to one trial's MCP server. Only this class and its {@link McpLink} load the SDK. */
final class McpConnection implements AutoCloseable {
    private static final Duration TO_START = Duration.ofMinutes(2);

    /** The waits are timed here, so the SDK's own clocks must never run out. */
    private static final Duration NEVER = Duration.ofDays(3650);

    /** A list of tools has to fit however small the study's limit on bytes is. */
    private static final long LEAST_MESSAGE = 4L << 20;

    private static final long LARGEST_MESSAGE = 512L << 20;

    private final TrialContext trial;
    private final McpLink link;
    private final McpAsyncClient client;

    /** Calls a tool by its name, through the client that the server answered. */
    private BiFunction<String, Map<String, Object>, Mono<?>> caller;

    /** Why a request has no answer, in words that follow the server's name. */
    static final class UnansweredException extends Exception {
        UnansweredException(String why) {
            super(why);
        }

        /** The request itself failed, and the server may still be there. */
        UnansweredException(Throwable refusal) {
            super("failed: " + Text.reason(refusal), refusal);
        }
    }

    private McpConnection(McpLink link, TrialContext trial) {
        this.trial = trial;
        this.link = link;
        McpAsyncClient greeted = McpClient.async(link.withGreeting())
                .clientInfo(McpSchema.Implementation.builder("study", "1").build())
                .initializationTimeout(NEVER)
                .requestTimeout(NEVER)
                .build();
        client = greeted;
        caller = (name, arguments) -> greeted.callTool(
                McpSchema.CallToolRequest.builder(name).arguments(arguments).build());
    }

    static McpConnection over(ChildProcess server, TrialContext trial) {
        return new McpConnection(new McpStdioTransport(server, longestMessage(trial)), trial);
    }

    static McpConnection at(URI url, Map<String, String> headers, TrialContext trial) {
        return new McpConnection(new McpHttpLink(url, headers, longestMessage(trial)), trial);
    }

    private static long longestMessage(TrialContext trial) {
        return Math.min(Math.max(trial.bounds().nested().request().bytes(), LEAST_MESSAGE), LARGEST_MESSAGE);
    }

    /** Gives the server's tools in its own order. One that refuses the greeting is asked in the revision that has none. */
    List<Chat.Tool> start() throws UnansweredException {
        try {
            await(client.initialize(), TO_START);
        } catch (UnansweredException refused) {
            if (refused.getCause() == null) {
                throw refused;
            }
            try {
                return startWithoutGreeting();
            } catch (UnansweredException again) {
                throw new UnansweredException(refused.getMessage() + "; without a greeting, it " + again.getMessage());
            }
        }
        return tools(await(client.listTools(), TO_START));
    }

    private List<Chat.Tool> startWithoutGreeting() throws UnansweredException {
        var later = io.modelcontextprotocol.modern.client.McpClient.async(link.withoutGreeting())
                .clientInfo(io.modelcontextprotocol.modern.McpSchema.Implementation.builder("study", "1")
                        .build())
                .jsonMapper(McpLink.MAPPER)
                .roundTimeout(NEVER)
                .build();
        caller = (name, arguments) -> later.tool(name).arguments(arguments).call();
        return tools(await(later.listTools().list(), TO_START));
    }

    private static List<Chat.Tool> tools(Object list) {
        return json(list)
                .path("tools")
                .valueStream()
                .map(tool -> new Chat.Tool(
                        tool.path("name").stringValue(""),
                        tool.path("description").stringValue(""),
                        tool.path("inputSchema")))
                .toList();
    }

    /** The two clients have types of their own, and the same JSON. */
    private static JsonNode json(Object result) {
        return JsonMapper.shared().valueToTree(result);
    }

    RunnableTool tool(String name, Duration timeout) {
        return (arguments, room) -> {
            Map<String, Object> members = new LinkedHashMap<>();
            arguments.forEachEntry(members::put);
            try {
                JsonNode result = json(await(caller.apply(name, members), timeout));
                return new ToolOutcome(
                        McpResultText.of(result), !result.path("isError").booleanValue(false));
            } catch (UnansweredException e) {
                long tooLong = link.ended().getNow(0L);
                if (tooLong > room) {
                    throw new RunnableTool.OversizedException(tooLong);
                }
                return ToolOutcome.error("the tool's server " + e.getMessage());
            }
        };
    }

    private <T> T await(Mono<T> request, Duration time) throws UnansweredException {
        CompletableFuture<T> answer = request.toFuture();
        var stopped = new CompletableFuture<Boolean>();
        ModelCallContext.Subscription subscription = trial.onStop(() -> stopped.complete(true));
        try (subscription) {
            CompletableFuture.anyOf(answer, link.ended(), stopped)
                    .get(TimeUnit.NANOSECONDS.convert(time), TimeUnit.NANOSECONDS);
            if (answer.isDone()) {
                return Optional.ofNullable(answer.get())
                        .orElseThrow(() -> new UnansweredException("answered with no result"));
            }
            throw new UnansweredException(stopped.isDone() ? "was stopped" : link.ending());
        } catch (ExecutionException e) {
            throw new UnansweredException(requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            throw new UnansweredException("ran out of time");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnansweredException("was stopped");
        } finally {
            answer.cancel(false);
        }
    }

    @Override
    public void close() {
        try {
            client.close();
        } finally {
            link.end();
        }
    }
}
