package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Text;
import dev.study.drivers.internal.tool.Toolbox;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One trial of the built-in agent: a turn for each goal. Thinking is kept as evidence and is not sent back. */
final class Conversation implements Session {

    private final Agent agent;
    private final Trial trial;
    private final Caller caller;
    private final Toolbox toolbox;
    private final @Nullable Recap recap;
    private final Memory memory = new Memory();
    private final Set<String> imagesShown = new HashSet<>();
    private int calls;

    Conversation(Agent agent, Trial trial, Secrets secrets) {
        this.agent = agent;
        this.trial = trial;
        caller = new Caller(agent, trial, secrets);
        Long cap = agent.room().recap();
        recap = cap == null ? null : new Recap(agent, cap, trial, caller);
        try {
            toolbox = Toolbox.open(agent.tools(), trial, secrets);
        } catch (RuntimeException e) {
            caller.close();
            throw e;
        }
    }

    @Override
    public JsonNode execute(Goal goal) {
        Function<String, JsonNode> values = Agent.values(goal, trial::field);
        memory.ask(new Message.User(agent.turn(values), agent.images().load(values, imagesShown, trial)));
        Reply reply = ask(values);
        // A call in a reply that was cut or withheld may not be the call that was meant.
        while (agent.answersCalls() && !reply.calls().isEmpty() && !reply.capped() && !reply.filtered()) {
            answer(reply);
            reply = ask(values);
        }
        memory.add(new Message.Assistant(reply.text(), List.of()), List.of());
        caller.goalDone();
        return product(reply);
    }

    private Reply ask(Function<String, JsonNode> values) {
        while (recap != null
                && !memory.older().isEmpty()
                && !fits(memory.messages(), values)
                && fits(memory.essential(), values)) {
            recap.shorten(memory, values);
        }
        Reply reply =
                caller.call(Role.AGENT, agent.room(), agent.chat(memory.messages(), toolbox.offered(), values), values);
        if (!reply.thinking().isEmpty()) {
            trial.evidence("thinking", StringNode.valueOf(reply.thinking()));
        }
        return reply;
    }

    private boolean fits(List<Message> messages, Function<String, JsonNode> values) {
        return caller.fits(agent.chat(messages, toolbox.offered(), values), agent.room());
    }

    private void answer(Reply reply) {
        List<ToolCall> asked = reply.calls().stream().map(this::identified).toList();
        List<Message.ToolResult> results = asked.stream().map(toolbox::answer).toList();
        results.forEach(caller::heard);
        memory.add(new Message.Assistant(reply.text(), asked), results);
    }

    /** A result names its call by id, and some servers send none. */
    private ToolCall identified(ToolCall call) {
        calls++;
        return call.id().isEmpty() ? new ToolCall("call_" + calls, call.name(), call.arguments()) : call;
    }

    private JsonNode product(Reply reply) {
        JsonNode text = StringNode.valueOf(reply.text());
        if (reply.filtered()) {
            throw new FailureException(
                    Failure.of(Cause.CONTENT, "the provider withheld the reply because of its content"), text);
        }
        if (agent.schema() == null) {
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
            toolbox.close();
        }
    }
}
