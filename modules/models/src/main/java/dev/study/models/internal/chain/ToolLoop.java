package dev.study.models.internal.chain;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * Asks a model, runs the tools that it calls and asks again, until it answers. Keep one loop for as long as the history
 * lasts, so that the ids which it gives to calls do not repeat.
 */
public final class ToolLoop {
    /** What differs from one agent to the next: its history, its model and its tools. */
    public interface Conversation {
        /** Sends the history to the model. It throws to stop the loop, as at a limit. */
        Reply ask();

        /** Whether this call is the model's answer. Neither it nor the calls after it are run. */
        boolean isAnswer(ToolCall call);

        Message.ToolResult run(ToolCall call);

        /** Adds a reply to the history, with the results of its calls in their order. */
        void add(Message.Assistant reply, List<Message.ToolResult> results);
    }

    /** The last reply, and the call in it that was the answer, if one was. */
    public record Answer(Reply reply, @Nullable ToolCall call) {}

    private int calls;

    /** Runs to the next answer. That joins the history without its calls, since a server refuses a call with no result. */
    public Answer untilAnswer(Conversation conversation) {
        while (true) {
            Reply reply = conversation.ask();
            if (reply.paused()) {
                String message = "the provider ended the reply with " + Text.quote(reply.ending())
                        + " before the model had answered";
                throw new FailureException(Failure.of(Cause.INFRASTRUCTURE, message), StringNode.valueOf(reply.text()));
            }
            // A call in a reply that was cut or withheld may not be the call that was meant.
            if (reply.calls().isEmpty() || reply.capped() || reply.filtered()) {
                return answer(conversation, reply, null);
            }
            List<ToolCall> asked = reply.calls().stream().map(this::identified).toList();
            List<Message.ToolResult> results = new ArrayList<>();
            for (ToolCall call : asked) {
                if (conversation.isAnswer(call)) {
                    return answer(conversation, reply, call);
                }
                results.add(conversation.run(call));
            }
            conversation.add(new Message.Assistant(reply.text(), asked, reply.reasoning()), results);
        }
    }

    private static Answer answer(Conversation conversation, Reply reply, @Nullable ToolCall call) {
        boolean unchanged = reply.calls().isEmpty() && !reply.capped() && !reply.filtered();
        conversation.add(unchanged ? reply.message() : new Message.Assistant(reply.text(), List.of()), List.of());
        return new Answer(reply, call);
    }

    /** A result names its call by id, and some servers send none. */
    private ToolCall identified(ToolCall call) {
        calls++;
        return call.id().isEmpty() ? new ToolCall("call_" + calls, call.name(), call.arguments()) : call;
    }
}
