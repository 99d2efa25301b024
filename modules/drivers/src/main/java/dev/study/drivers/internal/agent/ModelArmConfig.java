package dev.study.drivers.internal.agent;

import dev.study.core.Goal;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.tool.DeclaredTools;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.ChatRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The declared settings of a model arm. Its templates read the row, and {@code {{input}}} is the goal's input. */
record ModelArmConfig(
        ProviderRegistry.Model model,
        ChatRoute route,
        ContextWindow room,
        ArmPrompt prompt,
        @Nullable JsonNode schema,
        JsonNode options,
        TokenEstimator gauge,
        PromptImages images,
        @Nullable DeclaredTools tools,
        @Nullable ScriptedReplies script) {
    static final String INPUT = "input";

    /** Those that are filled for each goal. */
    List<FieldTemplate> templates() {
        List<FieldTemplate> templates = new ArrayList<>(images.templates());
        templates.addAll(prompt.templates());
        return templates;
    }

    JsonNode definition() {
        ObjectNode definition = script != null
                ? Json.object().set("script", script.definition())
                : Json.object()
                        .put("model", model.toString())
                        .set("provider", model.provider().definition());
        definition.set("room", Json.of(room));
        prompt.addTo(definition);
        definition.set("schema", schema).set("options", options);
        if (!route.equals(model.provider().wire().chatRoute(model.name()))) {
            definition.put("route", route.path());
        }
        if (!gauge.equals(TokenEstimator.PLAIN)) {
            definition.set("gauge", Json.of(gauge));
        }
        if (!images.templates().isEmpty()) {
            definition.set("images", images.definition());
        }
        return tools == null ? definition : definition.setAll(tools.definition());
    }

    /** Whether a reply's tool calls are answered, so that a goal may take any number of requests. */
    boolean answersCalls() {
        return tools != null || script != null;
    }

    /** {@code system} holds the system messages that the conversation has had. */
    Chat chat(List<String> system, List<Message> messages, List<Chat.Tool> offered, Function<String, JsonNode> values) {
        return new Chat(model.name(), prompt.system(values, system), messages, offered, schema, options);
    }

    /** What each name in a template stands for during a goal. */
    static Function<String, JsonNode> values(Goal goal, Function<String, JsonNode> row) {
        return FieldTemplate.values(supplied(goal), row);
    }

    static JsonNode supplied(Goal goal) {
        return Json.object().set(INPUT, goal.input());
    }
}
