package dev.study.drivers.internal.agent;

import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.models.internal.provider.Providers;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads an arm that is a model, run by the built-in agent. */
public final class ModelKind implements DriverKind {
    /** Ollama ignores an option that it does not know, so a slip would pass unseen. */
    private static final List<String> OLLAMA_OPTIONS = List.of(
            "temperature",
            "seed",
            "top_k",
            "top_p",
            "min_p",
            "typical_p",
            "stop",
            "num_predict",
            "num_ctx",
            "num_keep",
            "repeat_last_n",
            "repeat_penalty",
            "presence_penalty",
            "frequency_penalty",
            "num_batch",
            "num_gpu",
            "main_gpu",
            "num_thread",
            "use_mmap");

    private static final List<String> CAPS = List.of("num_predict", "max_tokens", "max_completion_tokens");
    private static final List<String> THE_AGENTS = List.of("model", "messages", "system", "stream", "tools", "n");

    private final Providers providers;

    public ModelKind(Providers providers) {
        this.providers = providers;
    }

    @Override
    public String key() {
        return "model";
    }

    @Override
    public Driver read(Node arm, Declaration declaration) {
        arm.only("model", "system", "prompt", "options", "schema", "room");
        // A model that cannot be read is already a problem. This one stands in, so that the rest is checked too.
        Providers.Model model =
                providers.model(arm.get("model")).orElse(new Providers.Model(providers.builtIn(Wire.OPENAI), ""));
        Room room = providers.room(arm.get("room"), model.provider());
        checkOptions(arm.get("options"), model.provider().wire(), room);
        arm.get("schema").members();
        return new ModelDriver(
                new Agent(
                        model,
                        room,
                        text(arm.get("system")),
                        text(arm.get("prompt")),
                        arm.has("schema") ? arm.get("schema").json() : null,
                        arm.has("options") ? arm.get("options").json() : Json.object()),
                declaration.secrets());
    }

    private static @Nullable Template text(Node template) {
        return template.text().isPresent() ? new Template(template) : null;
    }

    private static void checkOptions(Node options, Wire wire, Room room) {
        options.members().forEach((name, option) -> {
            if (wire == Wire.OLLAMA && !OLLAMA_OPTIONS.contains(name)) {
                option.problem(
                        "Ollama has no option " + Text.quote(name),
                        name.startsWith("max_") ? "set room: {output: N}" : Node.suggest(name, OLLAMA_OPTIONS));
            } else if (name.equals("num_ctx") && room.context() != null) {
                option.problem("num_ctx is already set by room.context", "remove one of them");
            } else if (THE_AGENTS.contains(name.toLowerCase(Locale.ROOT))) {
                option.problem(
                        Text.quote(name) + " is not an option: Study writes that part of the request", "remove it");
            } else if (option.present()) {
                checkValue(name, option, wire);
            }
        });
    }

    /** Ollama answers a value of the wrong type with a 500, which would be resent and charged in every trial. */
    private static void checkValue(String name, Node option, Wire wire) {
        JsonNode value = option.json();
        if (CAPS.contains(name)) {
            if (!value.isIntegralNumber() || value.bigIntegerValue().signum() <= 0) {
                option.problem(
                        name + " must be a whole number above 0, since every reply has a cap",
                        "remove it, and set room: {output: N}");
            }
        } else if (name.equals("stop")) {
            if (wire == Wire.OLLAMA && !(value.isArray() && value.valueStream().allMatch(JsonNode::isString))) {
                option.problem("stop must be a list of texts", "write it like [\"END\"]");
            }
        } else if (OLLAMA_OPTIONS.contains(name) && !name.equals("use_mmap") && !value.isNumber()) {
            option.problem(
                    name + " must be a number, not " + Text.quote(Json.text(value)),
                    "write it like 1 or 0.7, without quotes");
        }
    }
}
