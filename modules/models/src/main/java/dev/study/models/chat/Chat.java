package dev.study.models.chat;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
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

    /** A conversation of one turn, the user's. */
    public static Chat of(String model, String prompt) {
        return new Chat(model, null, List.of(new Message.User(prompt)), List.of(), null, Json.object());
    }

    public Chat withSystem(String text) {
        return new Chat(model, text, messages, tools, schema, options);
    }

    public Chat withTools(List<Tool> offered) {
        return new Chat(model, system, messages, List.copyOf(offered), schema, options);
    }

    public Chat withSchema(JsonNode jsonSchema) {
        return new Chat(model, system, messages, tools, jsonSchema, options);
    }

    public Chat withOptions(Map<String, ?> settings) {
        return new Chat(model, system, messages, tools, schema, Json.of(new TreeMap<>(settings)));
    }

    /** This conversation with further turns at its end. */
    public Chat then(Message... turns) {
        List<Message> all = Stream.concat(messages.stream(), Stream.of(turns)).toList();
        return new Chat(model, system, all, tools, schema, options);
    }
}
