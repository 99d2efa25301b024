package dev.study.models.chat;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What is asked of a model, in no wire's form.
 *
 * @param schema the JSON Schema that the reply must fit
 * @param options the provider's own settings, such as {@code temperature}
 */
public record Chat(
        String model,
        @Nullable String system,
        List<Message> messages,
        List<Tool> tools,
        @Nullable JsonNode schema,
        JsonNode options) {

    /** A tool on offer. {@code parameters} is a JSON Schema. */
    public record Tool(String name, String description, JsonNode parameters) {}
}
