package dev.study.core.internal.driver;

import dev.study.core.Goal;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.internal.io.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** What a trial's goals and products say, as a list of {@code {role, content}}. */
public final class ConversationHistory {

    private ConversationHistory() {}

    /** Whether a value is such a list, sound or not. */
    public static boolean isConversation(JsonNode value) {
        return value.isArray()
                && value.valueStream().allMatch(item -> item.has("role"))
                && value.valueStream().anyMatch(item -> item.has("content"));
    }

    /** As far as {@code observed} goes. An input that is itself a conversation gives its own messages. */
    public static JsonNode of(List<Goal> goals, List<Observation> observed) {
        ArrayNode messages = Json.array();
        for (int i = 0; i < observed.size() && observed.get(i).executed(); i++) {
            JsonNode input = goals.get(i).input();
            if (isConversation(input)) {
                input.forEach(messages::add);
            } else {
                messages.addObject().put("role", "user").put("content", Json.text(input));
            }
            Product product = observed.get(i).product();
            if (product != null) {
                messages.addObject().put("role", "assistant").put("content", Json.text(product.value()));
            }
        }
        return messages;
    }
}
