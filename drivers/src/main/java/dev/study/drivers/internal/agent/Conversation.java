package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Goal;
import dev.study.core.internal.driver.Session;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.chain.Listener;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** One trial of the built-in agent: a turn for each goal. Thinking is kept as evidence and is not sent back. */
final class Conversation implements Session {
    private static final Pattern FENCED = Pattern.compile("\\s*+```\\w*+\\s(.*)```\\s*+", Pattern.DOTALL);

    private final Agent agent;
    private final Trial trial;
    private final Chain chain;
    private final List<Message> messages = new ArrayList<>();

    Conversation(Agent agent, Trial trial, Chain chain) {
        this.agent = agent;
        this.trial = trial;
        this.chain = chain;
    }

    @Override
    public JsonNode execute(Goal goal) {
        messages.add(agent.turn(goal, trial::field));
        Reply reply = chain.call(agent.request(messages, goal, trial::field), Listener.NONE);
        messages.add(new Message.Assistant(reply.text(), List.of()));
        if (!reply.thinking().isEmpty()) {
            trial.evidence("thinking", StringNode.valueOf(reply.thinking()));
        }
        chain.goalDone();
        return product(reply);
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
        Matcher fenced = FENCED.matcher(reply.text());
        JsonNode value = Json.parseOrMissing(fenced.matches() ? fenced.group(1) : reply.text());
        if (value.isMissingNode() && !reply.capped()) {
            throw new FailureException(
                    Failure.of(Cause.CONTENT, "the reply is not the JSON that the schema asks for"), text);
        }
        return value.isMissingNode() ? text : value;
    }

    @Override
    public void close() {
        chain.close();
    }
}
