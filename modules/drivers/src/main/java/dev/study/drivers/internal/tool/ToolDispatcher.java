package dev.study.drivers.internal.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.meter.Ask;
import dev.study.core.meter.Source;
import dev.study.core.meter.Ticket;
import dev.study.core.meter.Usage;
import dev.study.drivers.internal.workspace.TrialFolder;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.ToolCall;
import dev.study.models.internal.provider.ServerUrls;
import dev.study.process.internal.DeclaredCommand;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs the model's tool calls in one trial. A tool's error is reported to the model; only a limit or a fault of Study's
 * ends the trial.
 */
public final class ToolDispatcher implements AutoCloseable {
    private final TrialContext trial;
    private final SecretRedactor secrets;
    private final Map<String, Chat.Tool> offered = new LinkedHashMap<>();
    private final Map<String, RunnableTool> runnable = new HashMap<>();
    private final Map<String, String> denied = new LinkedHashMap<>();
    private final Deque<Runnable> closing = new ArrayDeque<>();
    private final RecordedToolResults recorded = new RecordedToolResults();
    private @Nullable DeclaredTools declared;
    private Runnable goalDone = () -> {};
    private ToolNames names = new ToolNames(Set.of());

    private ToolDispatcher(TrialContext trial, SecretRedactor secrets) {
        this.trial = trial;
        this.secrets = secrets;
    }

    /** Makes the folder and starts the servers. An arm without tools gets neither. */
    public static ToolDispatcher open(@Nullable DeclaredTools tools, TrialContext trial, SecretRedactor secrets) {
        var dispatcher = new ToolDispatcher(trial, secrets);
        try {
            if (tools != null) {
                dispatcher.fill(tools);
            }
            return dispatcher;
        } catch (RuntimeException e) {
            dispatcher.close();
            throw e;
        }
    }

    private void fill(DeclaredTools tools) {
        declared = tools;
        if (tools.arm().inContainer()) {
            trial.recording().replayedTrial().ifPresent(recorded::add);
        }
        TrialFolder folder = tools.arm().open(trial);
        closing.push(folder::close);
        goalDone = folder::goalDone;
        denied.putAll(tools.denied);
        var shell = new TrialShell(trial, folder);
        for (DeclaredTools.Source source : tools.sources) {
            if (source instanceof DeclaredTools.Server server) {
                connect(server, folder);
            } else if (source instanceof DeclaredTools.RemoteServer server) {
                connect(server);
            } else if (source instanceof DeclaredTools.BuiltIn own) {
                offer(own.tool().offer());
                runnable.put(own.tool().toString(), own.tool().in(shell, own.timeout()));
            } else if (source instanceof DeclaredTools.Command command) {
                offer(command.offer());
                DeclaredCommand argv = command.argv();
                if (argv != null) {
                    runnable.put(command.offer().name(), new CommandTool(argv, command.timeout(), trial, folder));
                }
            }
        }
        names = new ToolNames(offered.keySet());
        // A slip in a name would leave the tool that was meant free to run.
        for (String name : denied.keySet()) {
            if (!offered.containsKey(name)) {
                throw trial.endSeries(infrastructure(
                        "there is no tool " + Text.quote(name) + " to deny: " + Node.suggest(name, offered.keySet())));
            }
        }
    }

    private void connect(DeclaredTools.Server server, TrialFolder folder) {
        String name = "the MCP server " + Text.shorten(Json.string(server.argv().definition()), 200);
        try {
            start(
                    name,
                    McpConnection.over(
                            folder.start(folder.launch(server.argv(), Map.of())).process(), trial),
                    server.timeout());
        } catch (IOException e) {
            throw trial.fail(infrastructure(name + " could not be run: " + Text.reason(e)));
        }
    }

    private void connect(DeclaredTools.RemoteServer server) {
        String name = "the MCP server at " + ServerUrls.shown(server.url());
        if (!server.headers().unset().isEmpty()) {
            throw trial.endSeries(infrastructure(
                    "a header of " + name + " reads " + server.headers().unset().get(0) + ", which is not set"));
        }
        start(name, McpConnection.at(server.url(), server.headers().values(), trial), server.timeout());
    }

    private void start(String name, McpConnection connection, Duration timeout) {
        closing.push(connection::close);
        try {
            for (Chat.Tool tool : connection.start()) {
                offer(tool);
                runnable.put(tool.name(), connection.tool(tool.name(), timeout));
            }
        } catch (McpConnection.UnansweredException e) {
            throw trial.fail(infrastructure(name + " did not start: it " + e.getMessage()));
        }
    }

    private void offer(Chat.Tool tool) {
        if (offered.put(tool.name(), tool) != null) {
            throw trial.endSeries(infrastructure("two tools are named " + Text.quote(tool.name())));
        }
    }

    private static Failure infrastructure(String message) {
        return new Failure(Cause.INFRASTRUCTURE, Role.TOOL, message, null);
    }

    /** All that the model is told it has, the denied tools among them. */
    public List<Chat.Tool> offered() {
        return offered.values().stream()
                .map(tool -> new Chat.Tool(names.offered(tool.name()), tool.description(), tool.parameters()))
                .toList();
    }

    /** Call it when the model has answered a goal. */
    public void goalDone() {
        goalDone.run();
    }

    /** Runs or refuses a call, and keeps its evidence row. */
    public Message.ToolResult answer(ToolCall asked) {
        var call = new ToolCall(asked.id(), names.own(asked.name()), asked.arguments());
        ObjectNode row = Json.object().put("id", call.id()).put("name", call.name());
        String reason = denied.get(call.name());
        if (reason != null) {
            trial.evidence("denial", row.put("reason", reason));
            return new Message.ToolResult(asked, "Denied: " + reason, true);
        }
        row.set("arguments", call.arguments());
        Optional<ToolOutcome> earlier = recorded.next(row);
        ToolOutcome outcome = mistake(call).map(ToolOutcome::error).orElseGet(() -> inTurn(call, row, earlier));
        note(row, outcome);
        String text = masked(outcome);
        return new Message.ToolResult(asked, outcome.success() ? text : "Error: " + text, !outcome.success());
    }

    private void note(ObjectNode row, ToolOutcome outcome) {
        trial.evidence(
                "tool",
                row.put("success", outcome.success()).put(outcome.success() ? "value" : "error", masked(outcome)));
    }

    /** Neither a result nor a provider is to learn a secret that a tool was given. */
    private String masked(ToolOutcome outcome) {
        return outcome.success() ? secrets.redact(outcome.text()) : secrets.redactError(outcome.text());
    }

    /** Why a call cannot be run. The arguments' values are the tool's own to judge. */
    private Optional<String> mistake(ToolCall call) {
        Chat.Tool tool = offered.get(call.name());
        if (tool == null) {
            return Optional.of("there is no tool " + Text.quote(call.name())
                    + (offered.isEmpty()
                            ? ""
                            : "; the tools are "
                                    + offered.keySet().stream()
                                            .map(names::offered)
                                            .collect(Collectors.joining(", "))));
        }
        if (!call.arguments().isObject()) {
            return Optional.of("the arguments are not a JSON object");
        }
        return tool.parameters()
                .path("required")
                .valueStream()
                .map(Json::text)
                .filter(name -> !call.arguments().has(name))
                .findFirst()
                .map(name -> "the argument " + Text.quote(name) + " is missing");
    }

    /** Whoever holds a permit ends when the run is stopped, so the wait needs no way out. */
    private ToolOutcome inTurn(ToolCall call, ObjectNode row, Optional<ToolOutcome> earlier) {
        Semaphore calls = requireNonNull(declared).calls;
        trial.onHold(calls::acquireUninterruptibly);
        try {
            return metered(call, row, earlier);
        } finally {
            calls.release();
        }
    }

    private ToolOutcome metered(ToolCall call, ObjectNode row, Optional<ToolOutcome> earlier) {
        long sent = Json.bytes(call.arguments()).length;
        Ticket ticket = trial.admit(new Ask(Role.TOOL, 0, sent, BigDecimal.ZERO, Long.MAX_VALUE, true, Source.LIVE));
        long room = ticket.admission().ceiling().bytes() - sent;
        long received = 0;
        try {
            // A replayed call still runs, so that the container is what a live call after it expects.
            ToolOutcome outcome =
                    earlier.orElse(requireNonNull(runnable.get(call.name())).call((ObjectNode) call.arguments(), room));
            received = outcome.text().getBytes(UTF_8).length;
            requireNonNull(declared).arm().requireUnedited(trial);
            if (received > room) {
                throw new RunnableTool.OversizedException(received);
            }
            if (trial.failure().isEmpty()) {
                ticket.settle(Usage.of(0, sent + received));
                return outcome;
            }
        } catch (RunnableTool.OversizedException e) {
            received = e.bytes;
            trial.fail(ticket.tooManyBytes(sent + received));
        } catch (FailureException e) {
            trial.fail(e.failure());
        }
        Failure failure = trial.failure().orElseThrow();
        if (ticket.open()) {
            ticket.fail(failure, Usage.of(0, sent + Math.min(received, room)));
        }
        note(row, ToolOutcome.error(failure.message()));
        throw new FailureException(failure);
    }

    @Override
    public void close() {
        if (!closing.isEmpty()) {
            try {
                closing.pop().run();
            } finally {
                close();
            }
        }
    }
}
