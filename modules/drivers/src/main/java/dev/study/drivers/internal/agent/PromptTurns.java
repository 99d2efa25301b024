package dev.study.drivers.internal.agent;

import dev.study.core.internal.driver.ConversationHistory;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Message;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * What a filled prompt says to a model.
 *
 * @param system the texts of its system messages
 * @param earlier the turns before the last
 * @param question the last turn, which is the user's
 */
record PromptTurns(List<String> system, List<Message> earlier, String question) {
    static final String FORM = "list {role, content}: system first, then user and assistant, and the user's turn last";

    /** Why a conversation cannot be sent, in words that follow its name. */
    static final class MalformedException extends RuntimeException {
        MalformedException(String why) {
            super(why);
        }
    }

    /** A list of {@code {role, content}} is that conversation. Any other value is one turn of text. */
    static PromptTurns of(JsonNode value) {
        if (!ConversationHistory.isConversation(value)) {
            return new PromptTurns(List.of(), List.of(), Json.text(value));
        }
        List<String> system = new ArrayList<>();
        List<Message> turns = new ArrayList<>();
        for (JsonNode message : value) {
            String role = Json.text(message.path("role")).toLowerCase(Locale.ROOT);
            switch (role) {
                case "user" -> turns.add(new Message.User(text(message)));
                case "assistant" -> turns.add(new Message.Assistant(text(message), List.of()));
                case "system", "developer" -> {
                    if (!turns.isEmpty()) {
                        throw new MalformedException("has a system message after its first turn");
                    }
                    system.add(text(message));
                }
                default -> throw new MalformedException("has the role " + Text.quote(role));
            }
        }
        // A last turn of the assistant's is most often the answer, as in a file for training.
        if (turns.isEmpty() || !(turns.get(turns.size() - 1) instanceof Message.User last)) {
            throw new MalformedException("does not end in a turn of the user's");
        }
        return new PromptTurns(system, turns.subList(0, turns.size() - 1), last.text());
    }

    private static String text(JsonNode message) {
        JsonNode content = message.path("content");
        if (content.isMissingNode()
                || content.isNull()
                || !message.path("tool_calls").isEmpty()) {
            throw new MalformedException("has a message with no content, or with tool calls");
        }
        if (!content.isArray() || !content.path(0).has("type")) {
            return Json.text(content);
        }
        if (!content.valueStream().allMatch(part -> part.path("text").isString())) {
            throw new MalformedException("has a part that is not text (pictures go under the arm's images)");
        }
        return content.valueStream()
                .map(part -> part.path("text").stringValue())
                .collect(Collectors.joining("\n"));
    }

    List<Message> all() {
        List<Message> all = new ArrayList<>(earlier);
        all.add(new Message.User(question));
        return all;
    }
}
