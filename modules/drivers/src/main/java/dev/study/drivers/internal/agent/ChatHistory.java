package dev.study.drivers.internal.agent;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The history that is sent to the model: a summary of the conversation's older part, if there is one, and the rest word
 * for word.
 */
final class ChatHistory {
    private static final String PREFACE = "Summary of the conversation so far:\n";

    /** Each is kept or summarised whole: a goal's prompt, or the model's message with the results of its calls. */
    private final List<List<Message>> steps = new ArrayList<>();

    private @Nullable String summary;

    /** The step that sets the running goal. */
    private int asked;

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** {@code earlier} are the turns that the goal's prompt puts before its question. */
    void ask(List<Message> earlier, Message.User turn) {
        asked = steps.size();
        steps.add(Stream.concat(earlier.stream(), Stream.of(turn)).toList());
    }

    void add(Message.Assistant reply, List<Message.ToolResult> results) {
        List<Message> step = new ArrayList<>(results);
        step.add(0, reply);
        steps.add(step);
    }

    /** The summary joins the user's message where it can, since some servers refuse two of those in a row. */
    List<Message> messages() {
        List<Message> messages = new ArrayList<>();
        steps.forEach(messages::addAll);
        if (summary != null && messages.get(0) instanceof Message.User first) {
            messages.set(0, new Message.User(PREFACE + summary + "\n\n" + first.text(), first.images()));
        } else if (summary != null) {
            messages.add(0, new Message.User(PREFACE + summary));
        }
        return messages;
    }

    /** What is never summarised: the goal, and the results that the model has yet to see. */
    List<Message> essential() {
        List<Message> messages = new ArrayList<>(steps.get(asked));
        if (asked < steps.size() - 1) {
            messages.addAll(steps.get(steps.size() - 1));
        }
        return messages;
    }

    /** The steps to summarise next: those of earlier goals, else this goal's earlier rounds of tools. */
    List<List<Message>> older() {
        return asked > 0 ? steps.subList(0, asked) : steps.subList(1, Math.max(1, steps.size() - 1));
    }

    /** The summary so far and the first {@code count} older steps, as a text to summarise. */
    String transcript(int count) {
        Stream<String> said =
                older().stream().limit(count).flatMap(List::stream).map(ChatHistory::line);
        return Stream.concat(Stream.ofNullable(summary).map(text -> PREFACE + text + "\n"), said)
                .collect(Collectors.joining("\n"));
    }

    private static String line(Message message) {
        if (message instanceof Message.User user) {
            return "User: " + user.text() + " [image]".repeat(user.images().size());
        }
        if (message instanceof Message.Assistant assistant) {
            return "Assistant: " + assistant.text()
                    + assistant.calls().stream()
                            .map(call -> " [calls " + call.name() + " " + Json.text(call.arguments()) + "]")
                            .collect(Collectors.joining());
        }
        var result = (Message.ToolResult) message;
        return "Tool " + result.call().name() + ": " + result.text();
    }

    /** Puts a summary in the place of all that {@link #transcript} gave. Returns how many messages went. */
    int replace(int count, String text) {
        List<List<Message>> gone = older().subList(0, count);
        int messages = gone.stream().mapToInt(List::size).sum();
        gone.clear();
        asked = Math.max(0, asked - count);
        summary = text;
        return messages;
    }
}
