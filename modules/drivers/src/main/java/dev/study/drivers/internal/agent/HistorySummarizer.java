package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.provider.ContextWindow;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Has the model summarise the older part of its conversation. */
final class HistorySummarizer {
    private static final String SYSTEM =
            "You summarise conversations. Keep every name, number, fact and decision that may be needed later.";
    private static final String REQUEST = "\n\nSummarise the conversation above, briefly. Write only the summary.";

    /** Options that end the arm's own replies, and would cut a summary short. */
    private static final List<String> ENDINGS = List.of(
            "num_predict",
            "max_tokens",
            "max_completion_tokens",
            "stop",
            "stop_sequences",
            "tool_choice",
            "parallel_tool_calls");

    private final TrialContext trial;
    private final AgentModelCaller caller;
    private final String model;
    private final ContextWindow room;
    private final JsonNode options;

    HistorySummarizer(ModelArmConfig config, long cap, TrialContext trial, AgentModelCaller caller) {
        this.trial = trial;
        this.caller = caller;
        model = config.model().name();
        room = config.room().withOutput(cap);
        options = config.options().deepCopy() instanceof ObjectNode own ? own.without(ENDINGS) : config.options();
    }

    /** Summarises as many of the older steps as one request has room for. */
    void shorten(ChatHistory history, Function<String, JsonNode> values) {
        int count = 1;
        for (int most = history.older().size(); count < most; ) {
            int middle = (count + most + 1) / 2;
            if (caller.fits(chat(history, middle), room)) {
                count = middle;
            } else {
                most = middle - 1;
            }
        }
        String summary = ask(chat(history, count), values).text().strip();
        if (summary.isEmpty()) {
            throw trial.fail(new Failure(Cause.CONTENT, Role.SUMMARY, "the summary is blank", null));
        }
        int replaced = history.replace(count, summary);
        trial.evidence("summary", Json.object().put("messages", replaced).put("text", summary));
    }

    private Reply ask(Chat chat, Function<String, JsonNode> values) {
        try {
            return caller.call(Role.SUMMARY, room, chat, values);
        } catch (FailureException e) {
            // Half a summary is no partial answer to the goal.
            throw new FailureException(e.failure());
        }
    }

    private Chat chat(ChatHistory history, int count) {
        return new Chat(
                model,
                SYSTEM,
                List.of(new Message.User(history.transcript(count) + REQUEST)),
                List.of(),
                null,
                options);
    }
}
