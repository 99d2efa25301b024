package dev.study.drivers.internal.agent;

import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.tree.Node;
import dev.study.models.internal.provider.Options;
import dev.study.models.internal.provider.Providers;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Reads an arm that is a model, run by the built-in agent. */
public final class ModelKind implements DriverKind {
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
        Options.check(arm.get("options"), model.provider().wire(), room);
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
}
