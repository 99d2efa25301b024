package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.internal.driver.DriverSession;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.drivers.internal.tool.ToolDispatcher;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import dev.study.models.internal.chain.ToolLoop;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * One trial of the built-in agent: a turn for each goal, with its loop of tool calls. Thinking is kept as evidence.
 */
final class AgentSession implements DriverSession {

    private final ModelArmConfig config;
    private final TrialContext trial;
    private final AgentModelCaller caller;
    private final ToolDispatcher dispatcher;
    private final @Nullable HistorySummarizer summarizer;
    private final ChatHistory history = new ChatHistory();
    private final List<String> system = new ArrayList<>();
    private final Set<String> imagesShown = new HashSet<>();
    private final ToolLoop loop = new ToolLoop();

    AgentSession(ModelArmConfig config, TrialContext trial, SecretRedactor secrets) {
        this.config = config;
        this.trial = trial;
        caller = new AgentModelCaller(config, trial, secrets);
        Long cap = config.room().recap();
        summarizer = cap == null ? null : new HistorySummarizer(config, cap, trial, caller);
        try {
            dispatcher = ToolDispatcher.open(config.tools(), trial, secrets);
        } catch (RuntimeException e) {
            caller.close();
            throw e;
        }
    }

    @Override
    public JsonNode execute(Goal goal) {
        Function<String, JsonNode> values = ModelArmConfig.values(goal, trial::field);
        PromptTurns asked = history.isEmpty()
                ? config.prompt().opening(values)
                : config.prompt().following(values);
        system.addAll(asked.system());
        history.ask(
                asked.earlier(),
                new Message.User(asked.question(), config.images().load(values, imagesShown, trial)));
        Reply reply = loop.untilAnswer(new GoalConversation(values)).reply();
        caller.goalDone();
        dispatcher.goalDone();
        return product(reply);
    }

    private Reply askModel(Function<String, JsonNode> values) {
        while (summarizer != null
                && !history.older().isEmpty()
                && !fits(history.messages(), values)
                && fits(history.essential(), values)) {
            summarizer.shorten(history, values);
        }
        Reply reply = caller.call(
                Role.AGENT,
                config.room(),
                config.chat(system, history.messages(), dispatcher.offered(), values),
                values);
        if (!reply.thinking().isEmpty()) {
            trial.evidence("thinking", StringNode.valueOf(reply.thinking()));
        }
        return reply;
    }

    private boolean fits(List<Message> messages, Function<String, JsonNode> values) {
        return caller.fits(config.chat(system, messages, dispatcher.offered(), values), config.room());
    }

    /** The conversation while one goal runs, whose {@code values} fill the arm's templates. */
    private final class GoalConversation implements ToolLoop.Conversation {
        private final Function<String, JsonNode> values;

        GoalConversation(Function<String, JsonNode> values) {
            this.values = values;
        }

        @Override
        public Reply ask() {
            return askModel(values);
        }

        @Override
        public boolean isAnswer(ToolCall call) {
            return !config.answersCalls();
        }

        @Override
        public Message.ToolResult run(ToolCall call) {
            return dispatcher.answer(call);
        }

        @Override
        public void add(Message.Assistant reply, List<Message.ToolResult> results) {
            results.forEach(caller::noteToolResult);
            history.add(reply, results);
        }
    }

    private JsonNode product(Reply reply) {
        JsonNode text = StringNode.valueOf(reply.text());
        if (reply.filtered()) {
            throw new FailureException(
                    Failure.of(
                            Cause.CONTENT,
                            "the provider withheld the reply because of its content: " + Text.quote(reply.ending())),
                    text);
        }
        if (config.schema() == null) {
            return text;
        }
        JsonNode value = Json.parseOrMissing(Text.unfenced(reply.text()));
        if (value.isMissingNode() && !reply.capped()) {
            throw new FailureException(
                    Failure.of(Cause.CONTENT, "the reply is not the JSON that the schema asks for"), text);
        }
        return value.isMissingNode() ? text : value;
    }

    @Override
    public void close() {
        try (caller) {
            dispatcher.close();
        }
    }
}
