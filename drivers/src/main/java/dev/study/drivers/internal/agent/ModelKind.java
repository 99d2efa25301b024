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
            }
        });
    }
}
