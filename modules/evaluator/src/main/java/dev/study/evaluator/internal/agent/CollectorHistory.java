package dev.study.evaluator.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;

/** Keeps a collector's conversation within its model's window. Facts are stored whole, so the judge loses nothing. */
final class CollectorHistory {
    /** Enough for the reference of a fact. */
    private static final int KEPT_CHARACTERS = 60;

    private static final String DROPPED = " [Dropped for room. You can read it by its reference.]";

    private CollectorHistory() {}

    /** Cuts the oldest results, but never those of the last reply. It cuts a quarter more, so that the provider's cache lasts. */
    static Chat within(Chat chat, long characters) {
        long size = Json.string(chat.tools()).length()
                + String.valueOf(chat.system()).length()
                + chat.messages().stream().mapToLong(CollectorHistory::length).sum();
        if (size <= characters) {
            return chat;
        }
        List<Message> messages = new ArrayList<>(chat.messages());
        int latest = messages.size() - 1;
        while (messages.get(latest) instanceof Message.ToolResult) {
            latest--;
        }
        for (int i = 0; i < latest && size > characters / 4 * 3; i++) {
            if (messages.get(i) instanceof Message.ToolResult result
                    && result.text().length() > KEPT_CHARACTERS + DROPPED.length()) {
                messages.set(
                        i,
                        new Message.ToolResult(
                                result.call(),
                                Text.shorten(result.text(), KEPT_CHARACTERS) + DROPPED,
                                result.failed()));
                size -= length(result) - length(messages.get(i));
            }
        }
        return new Chat(chat.model(), chat.system(), messages, chat.tools(), chat.schema(), chat.options());
    }

    private static long length(Message message) {
        if (message instanceof Message.ToolResult result) {
            return result.text().length();
        }
        return message instanceof Message.User user
                ? user.text().length()
                : Json.string(message).length();
    }
}
