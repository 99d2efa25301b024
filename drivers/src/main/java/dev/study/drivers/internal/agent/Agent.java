package dev.study.drivers.internal.agent;

import dev.study.core.Goal;
import dev.study.core.Role;
import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.internal.chain.Prepared;
import dev.study.models.internal.provider.Providers;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.ChatEncoder;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A model arm as it was declared. {@code system} and {@code prompt} read the row, and {@code {{input}}} is the goal's. */
record Agent(
        Providers.Model model,
        Room room,
        @Nullable Template system,
        @Nullable Template prompt,
        @Nullable JsonNode schema,
        JsonNode options) {
    static final String INPUT = "input";

    List<Template> templates() {
        return Stream.of(system, prompt).filter(Objects::nonNull).toList();
    }

    JsonNode definition() {
        ObjectNode definition = Json.object()
                .put("model", model.toString())
                .set("provider", model.provider().definition());
        definition.set("room", Json.of(room));
        definition.set("system", system == null ? null : system.source().json());
        definition.set("prompt", prompt == null ? null : prompt.source().json());
        return definition.set("schema", schema).set("options", options);
    }

    /** What the model is told for a goal. */
    Message.User turn(Goal goal, Function<String, JsonNode> row) {
        return new Message.User(prompt == null ? Json.text(goal.input()) : fill(prompt, goal, row));
    }

    /** The request that carries a conversation so far. */
    Prepared request(List<Message> messages, Goal goal, Function<String, JsonNode> row) {
        Wire wire = model.provider().wire();
        var chat = new Chat(
                model.name(), system == null ? null : fill(system, goal, row), messages, List.of(), schema, options);
        return Prepared.of(
                model.provider(), ChatEncoder.route(wire), Role.AGENT, room, ChatEncoder.encode(wire, chat), Map.of());
    }

    private static String fill(Template template, Goal goal, Function<String, JsonNode> row) {
        return Json.text(template.render(Template.values(supplied(goal), row)));
    }

    static JsonNode supplied(Goal goal) {
        return Json.object().set(INPUT, goal.input());
    }
}
